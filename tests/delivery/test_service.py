"""The service in a real browser, under schemathesis, and as Kubernetes and Jenkins run it."""

import os
import re
import shutil

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright

from tactful.app import cli
from tests.conftest import ROOT
from tests.delivery.tools import run
from tests.samples import ABUSE, CLEAN, POLITE, SWEARING, python
from tests.service import Service

pytestmark = pytest.mark.delivery
DEPLOY = ROOT / "templates/deploy"


@pytest.fixture(scope="module")
def service():
    with Service(TACTFUL_API_TOKEN="token") as started:
        yield started


def test_the_pages_in_a_browser(service):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page, addresses = browser.new_page(), []
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(service.url)

        def submit(text, token="token"):
            page.get_by_label("Try a comment").fill(text)
            page.get_by_label("Token").fill(token)
            page.get_by_role("button", name="Check").click()

        submit(CLEAN, "wrong")
        expect(page.locator("#verdict")).to_contain_text("token is missing or wrong")
        submit(f"😀 <img src=x> is shown as text. {SWEARING}")
        expect(page.locator("mark")).to_have_text("fucking")
        expect(page.locator("#rewrite")).to_have_text(f"😀 <img src=x> is shown as text. {POLITE}")
        assert page.locator("img").count() == 0
        submit(CLEAN)
        expect(page.locator("#verdict")).to_have_text("No wording to change.")
        page.get_by_role("link", name="The API").click()
        expect(page.get_by_role("heading", name="POST /v1/check")).to_be_visible()
        assert all(address.startswith(service.url) for address in addresses)


def test_schemathesis_finds_no_server_error(service):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = ["--checks", checks, "--seed", "0", "--max-examples", "60"]
    run(
        "schemathesis",
        "run",
        f"{service.url}/openapi.json",
        "-H",
        "Authorization: Bearer token",
        *options,
    )
    assert "unexpected" not in service.log


def test_the_kubernetes_objects_are_valid_and_their_arguments_parse():
    assert (
        run("kubernetes-validate", "--strict", DEPLOY / "kubernetes.yml").count(" passed for ") == 3
    )
    deployment = next(yaml.safe_load_all((DEPLOY / "kubernetes.yml").read_text()))
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    assert (
        cli._parser().parse_args(container["args"]).port == container["ports"][0]["containerPort"]
    )


@pytest.mark.parametrize(("comment", "code"), [(CLEAN, 0), (SWEARING, 3), (ABUSE, 1)])
def test_the_jenkins_recipes_script(history, workspace, monkeypatch, comment, code):
    history.commit({"db.py": python(comment), ".tactful.yml": 'exclude: ["**"]'})
    history.git("clone", history.path, workspace)
    monkeypatch.setenv("CHANGE_TARGET", "main")
    (script,) = re.findall(r"'''(.*)'''", (DEPLOY / "Jenkinsfile").read_text(), re.DOTALL)
    run("sh", "-ec", script, code=code)
