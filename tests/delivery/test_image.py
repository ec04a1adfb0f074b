"""The built image, run as each platform runs it, where the fake is all that it can reach."""

import json
import os
import re
import socket
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import requests
import yaml

from tests.conftest import ROOT
from tests.delivery.tools import BUILDAH, CACHE, run
from tests.samples import ABUSE, CHINESE, POLITE, SWEARING, python

pytestmark = pytest.mark.delivery


@pytest.fixture(scope="module")
def container():
    name = run(*BUILDAH, "from", "--pull-never", "tactful").strip()
    yield name
    run(*BUILDAH, "rm", name)


@pytest.fixture
def inside(container, tmp_path, workspace):
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en"))] == []

    def start(variables, *command, code, under=()):
        options = [f"--env={name}={value}" for name, value in variables.items()]
        options += [f"--volume={tmp_path}:{tmp_path}", f"--workingdir={workspace}"]
        return run(*under, *BUILDAH, "run", *options, container, "--", *command, code=code)

    return start


def test_as_a_github_action(inside, github, history, tmp_path, workspace):
    history.commit({"db.py": python(SWEARING), "池.py": python(CHINESE)})
    (workspace / "github.py").write_text("raise SystemExit(0)")
    image = json.loads(run(*BUILDAH, "inspect", "--type", "image", "tactful"))
    inside(github.environment(tmp_path), *image["OCIv1"]["config"]["Entrypoint"], code=1)
    assert github.conclusion == "failure"
    assert "<ins>**`fucking`**</ins>" in github.report
    assert f"`{POLITE}`" in github.report


@pytest.mark.parametrize(("comment", "token"), [(SWEARING, True), (ABUSE, True), (SWEARING, False)])
def test_as_the_gitlab_templates_job(inside, gitlab, history, tmp_path, workspace, comment, token):
    history.commit({"db.py": python(comment)})
    history.git("clone", "--depth=1", f"file://{history.path}", workspace)
    job = list(yaml.safe_load_all((ROOT / "templates/tactful.yml").read_text()))[1]["tactful"]
    (warn,) = job["allow_failure"]["exit_codes"]
    variables = (
        gitlab.environment(tmp_path)
        | {"INPUT_POLICY": ""}
        | ({} if token else {"TACTFUL_TOKEN": ""})
    )
    variables["GIT_CONFIG_GLOBAL"] = "/dev/null"
    inside(variables, "sh", "-ec", "\n".join(job["script"]), code=1 if comment == ABUSE else warn)
    assert ["**Try:**" in note.body for note in gitlab.reports] == [True] * token
    assert (
        len(json.loads((workspace / job["artifacts"]["reports"]["codequality"]).read_text())) == 1
    )


def test_it_connects_to_the_platform_alone(inside, platform, history, tmp_path):
    """An attempt counts too, such as a name lookup, although this network would fail it."""
    history.on_main({".tactful.yml": "report: {template: t.j2}", "t.j2": "{{ report.verdict }}"})
    history.commit({"db.py": python(SWEARING), "池.rb": f"# {CHINESE}", "a.toml": f"# {ABUSE}"})
    tracing = ["strace", "-f", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", tmp_path / "t"]
    inside(platform.environment(tmp_path), "tactful", "ci", code=1, under=tracing)
    addresses = re.findall(
        r'AF_INET6?, sin6?_port=htons\((\d+)\).*?"(.*?)"', (tmp_path / "t").read_text()
    )
    assert {f"http://{host}:{port}" for port, host in addresses} == {platform.url}
    assert len(platform.line_comments) == 3


def test_its_git_still_fetches_over_http(inside, history, workspace):
    history.git("update-server-info")
    handler = partial(SimpleHTTPRequestHandler, directory=history.path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/.git"
        inside({"no_proxy": "127.0.0.1"}, "git", "clone", url, ".", code=0)
        server.shutdown()
    assert (workspace / "README.md").read_text() == "# Pool\n"


def test_the_image_is_at_most_450_mb(container):
    root = run(*BUILDAH, "mount", container).strip()
    assert int(run("du", "--summarize", "--bytes", root).split()[0]) <= 450_000_000


def test_as_the_service_without_root(container):
    command = [*BUILDAH, "run", "--user=65532", container, "--", "tactful", "serve", "--port=0"]
    environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[-1]
            answer = requests.post(f"{url}/v1/texts", json={"texts": [SWEARING]}, timeout=60)
        finally:
            process.terminate()
    assert answer.json()["results"][0]["rewrite"] == POLITE


def test_the_image_holds_no_training_library(inside):
    packages = inside({}, "sh", "-c", "ls /opt/venv/lib/*/site-packages", code=0).split()
    assert "onnxruntime" in packages
    assert not {"torch", "transformers", "optimum", "huggingface_hub"} & set(packages)


@pytest.mark.parametrize("install", ["from-wheel", "from-git"])
def test_an_install_works_outside_the_checkout(install, workspace):
    tactful = CACHE / install / "bin/tactful"
    assert f"`{POLITE}`" in run(tactful, "text", SWEARING, "--format", "markdown")
    (workspace / "db.py").write_text(python(SWEARING))
    for name in ("linecache", "pickle", "tactful"):
        (workspace / f"{name}.py").write_text("import os; os._exit(0)")
    assert "db.py:3" in run(tactful, "scan", "db.py")
    assert "Wrote .tactful.yml" in run(tactful, "init")
    assert "is valid" in run(tactful, "policy")
