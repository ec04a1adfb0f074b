"""`tactful serve`, through real sockets."""

import json
import socket
from urllib.parse import urlsplit

import pytest
import requests

from tests.samples import ABUSE, CHINESE, CLEAN, POLITE, SWEARING, diff, python
from tests.service import Service, wait_until

TOKEN = "service-token"
ACCEPT = ["missed-threats", "missed-discrimination", "false-alarms"]


@pytest.fixture(scope="module")
def service(team_adapters):
    with Service("--adapters", team_adapters, "--max-body", 1, TACTFUL_API_TOKEN=TOKEN) as started:
        yield started
        assert started.log.count("\n") == 1, "something was logged"


def held_open(service, body):
    """A request whose last byte has not come yet."""
    connection = socket.create_connection(("127.0.0.1", urlsplit(service.url).port))
    head = f"POST /v1/check HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body[:-1])
    wait_until(lambda: "tactful_requests_in_hand 1" in service.get("/metrics").text)
    return connection


def test_a_diff_gets_the_same_report_as_from_the_command(service, tactful, workspace):
    (workspace / "a.diff").write_text(diff(SWEARING))
    expected = tactful("check", "--diff", "a.diff", "--format", "json").json
    assert service.post("/v1/check", diff=diff(SWEARING)).json() == expected
    assert expected["findings"][0]["rewrite"] == POLITE


@pytest.mark.parametrize("policy", ["kinds: {comment: off}", {"kinds": {"comment": "off"}}])
def test_a_request_may_bring_a_policy_which_the_next_does_not_inherit(service, policy):
    assert service.post("/v1/check", diff=diff(ABUSE), policy=policy).json()["status"] == "pass"
    assert service.post("/v1/check", diff=diff(ABUSE)).json()["status"] == "fail"


def test_a_request_may_name_an_adapter(service):
    body = {"diff": diff(ABUSE), "adapter": "blind"}
    assert "is refused" in service.post("/v1/check", **body).json()["error"]
    assert service.post("/v1/check", **body, policy={"accept": ACCEPT}).json()["status"] == "pass"


def test_texts_come_back_in_order(service):
    texts = [CLEAN, {"text": ABUSE, "kind": "review"}, CHINESE, "", "\ud800"]
    results = service.post("/v1/texts", texts=texts).json()["results"]
    assert [result["level"] for result in results] == [None, "warn", "fail", None, None]


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ({}, 422, "diff"),
        ({"diff": "", "polcy": ""}, 422, "polcy"),
        ({"diff": ABUSE}, 400, "diff"),
        ({"diff": "", "policy": "exclud: [a]"}, 400, "Did you mean `exclude`"),
        ({"diff": "", "policy": 'exclude: ["[z-a]"]'}, 400, "bad pattern"),
        ({"diff": "", "policy": r'allow: ["\U99999999"]'}, 400, "no character"),
        ({"diff": "", "policy": '"[key]": 1'}, 400, "is not a key"),
        ({"diff": "", "adapter": "../nope"}, 400, "It has: blind, zero"),
        ({"diff": "x" * 1_100_000}, 413, "over 1 MB"),
    ],
)
def test_a_bad_request_is_told_why(service, body, status, said):
    answer = service.post("/v1/check", **body)
    assert (answer.status_code, said in answer.json()["error"]) == (status, True)


def test_too_many_texts_are_to_be_split(service):
    assert service.post("/v1/texts", texts=[""] * 10_001).json()["error"].endswith("Split it.")


def test_a_body_without_a_length_is_limited_too(service):
    chunks = iter([b" " * 600_000] * 2)
    answer = requests.post(f"{service.url}/v1/check", chunks, headers=service.headers)
    assert answer.status_code == 413


@pytest.mark.parametrize("given", [None, "Bearer wrong", f"Basic {TOKEN}", "Bearer é"])
def test_the_api_needs_the_token_and_the_probes_do_not(service, given):
    headers = {"Authorization": given}
    assert requests.post(f"{service.url}/v1/check", json={}, headers=headers).status_code == 401
    for path in ("/healthz", "/readyz", "/metrics", "/docs", "/openapi.json"):
        assert requests.get(service.url + path, headers=headers).ok


def test_metrics_count_by_route(service):
    service.post("/v1/texts", texts=[])
    assert 'tactful_requests_total{route="/v1/texts",status="200"}' in service.get("/metrics").text


def test_a_full_queue_answers_429_and_a_stop_finishes_what_is_in_hand():
    body = json.dumps({"diff": diff(ABUSE)}).encode()
    with Service("--queue", 1) as service, held_open(service, body) as connection:
        answer = service.post("/v1/check", diff="")
        assert (answer.status_code, answer.headers["Retry-After"]) == (429, "1")
        service.process.terminate()
        address = connection.getpeername()

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(address)

        wait_until(is_closed)
        connection.sendall(body[-1:])
        assert b'"status": "fail"' in connection.makefile("rb").read()
        assert service.process.wait(60) == 0


def test_it_will_not_listen_beyond_loopback_without_a_token(tactful):
    assert "TACTFUL_API_TOKEN" in tactful("serve", "--host", "0.0.0.0").error


def test_check_and_ci_can_use_the_service_for_their_models(
    service, tactful, github, history, entrypoint, monkeypatch, team_adapters
):
    history.commit({"db.py": python(SWEARING), "池.py": python(CHINESE)})
    monkeypatch.chdir(history.path)
    expected = tactful("check", "--format", "json").json
    assert "TACTFUL_API_TOKEN" in tactful("check", "--endpoint", service.url).error
    monkeypatch.setenv("TACTFUL_API_TOKEN", TOKEN)
    assert "It takes no /v1" in tactful("check", "--endpoint", f"{service.url}/v1").error
    monkeypatch.setenv("TACTFUL_MODELS", "/nowhere")
    assert tactful("check", "--format", "json", "--endpoint", service.url).json == expected
    assert (
        tactful("check", "--endpoint", service.url, "--adapter", team_adapters / "zero").code == 1
    )
    assert entrypoint(github, INPUT_ENDPOINT=service.url).code == 1
    assert f"`{POLITE}`" in github.report
