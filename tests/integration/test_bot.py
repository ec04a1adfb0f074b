"""The webhook bot, against the fake platforms."""

import base64
import hmac
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests
from cryptography.hazmat.primitives import serialization

from tests.fakes.github import APP_KEY, GitHub
from tests.fakes.server import TOKEN
from tests.samples import ABUSE, CLEAN, python
from tests.service import Service, wait_until

SECRET = "webhook-secret"
PEM = APP_KEY.private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
).decode()


@pytest.fixture
def bot():
    def start(platform, *options, secret=SECRET):
        if isinstance(platform, GitHub):
            platform.user = "tactful[bot]"
            names = {"API_URL": f"{platform.url}/api/v3", "APP_ID": "12", "PRIVATE_KEY": PEM}
        else:
            names = {"URL": f"{platform.url}/gitlab", "TOKEN": TOKEN}
        prefix = f"TACTFUL_{type(platform).__name__.upper()}_"
        variables = {prefix + k: v for k, v in (names | {"WEBHOOK_SECRET": secret}).items()}
        return services.enter_context(Service(*options, **variables))

    with ExitStack() as services:
        yield start


def deliver(service, platform, *, note=False, secret=SECRET, elsewhere="", **changes):
    if isinstance(platform, GitHub):
        subject = {"number": 7, "url": elsewhere, "pull_request": {"url": elsewhere}}
        event = {
            "action": "created" if note else "synchronize",
            "issue" if note else "pull_request": subject,
            "repository": {"full_name": "acme/pool", "default_branch": "main", "url": elsewhere},
            "installation": {"id": 5, "access_tokens_url": elsewhere},
        }
    else:
        merge = {"iid": 7, "target_project_id": 42, "state": "opened", "url": elsewhere}
        event = {
            "object_kind": "note" if note else "merge_request",
            "merge_request" if note else "object_attributes": merge,
            "project": {"web_url": elsewhere},
        }
    body = json.dumps(event | changes).encode()
    headers = {
        "X-GitHub-Event": "issue_comment" if note else "pull_request",
        "X-Hub-Signature-256": f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}",
        "X-Gitlab-Token": secret,
        "X-Gitlab-Instance": elsewhere,
    }
    name = type(platform).__name__.lower()
    return requests.post(f"{service.url}/webhooks/{name}", body, headers=headers, timeout=20)


def hold(platform):
    """The platform stalls on listing the change's commits until the event is set."""
    release = threading.Event()

    def before(call):
        if call.path.endswith("/commits"):
            release.wait(60)

    platform.before = before
    return release


def test_a_change_and_then_a_note_are_checked_as_they_happen(platform, history, bot, serve):
    history.commit({"db.py": python(ABUSE)})
    service, other = bot(platform), serve(GitHub)
    assert deliver(service, platform, secret="wrong").status_code == 401
    assert deliver(service, platform, action="closed", object_kind="push").json() == {
        "accepted": False
    }
    assert platform.calls == []

    release = hold(platform)
    assert deliver(service, platform, elsewhere=other.url).status_code == 202
    release.set()
    wait_until(lambda: ": fail" in service.log)
    assert platform.state in ("failure", "failed")
    assert "idiot" in platform.report

    history.commit({"db.py": python(CLEAN)})
    platform.say("reviewer", "only a complete moron would lock here")
    deliver(service, platform, note=True)
    assert service.stop() == 0
    assert "moron" in platform.report
    assert platform.state in ("neutral", "success")
    assert other.calls == []
    assert not any(word in service.log for word in ("idiot", "moron", TOKEN, SECRET))


def test_redelivery_to_two_replicas_gives_one_report(platform, history, bot):
    history.commit({"db.py": python(ABUSE)})
    replicas, release = [bot(platform), bot(platform)], hold(platform)
    with ThreadPoolExecutor() as pool:
        assert all(answer.ok for answer in pool.map(lambda s: deliver(s, platform), replicas * 2))
    wait_until(lambda: sum(call.path.endswith("/commits") for call in platform.calls) == 2)
    release.set()
    assert [replica.stop() for replica in replicas] == [0, 0]
    assert (len(platform.reports), len(platform.line_comments)) == (1, 1)


def test_what_a_stop_cannot_finish_is_left_pending(platform, history, bot):
    history.commit({"db.py": python(ABUSE)})
    service, release = bot(platform, "--grace", 1), hold(platform)
    deliver(service, platform)
    assert service.stop() == 0
    release.set()
    assert platform.state in ("queued", "pending")
    assert "Tactful was stopped" in json.dumps(platform.statuses or platform.checks)


def test_gitlabs_status_joins_the_pipeline_and_a_signing_token_is_verified(gitlab, history, bot):
    history.commit({"db.py": python(CLEAN)})
    gitlab.head_pipeline = {"id": 9, "project_id": 42, "sha": gitlab.head, "ref": "change"}
    secret = f"whsec_{base64.b64encode(b'k' * 32).decode()}"
    service = bot(gitlab, secret=secret)
    unsigned = deliver(service, gitlab, secret=secret)
    assert unsigned.status_code == 401
    body = unsigned.request.body
    signature = base64.b64encode(hmac.digest(b"k" * 32, b"id.1." + body, "sha256")).decode()
    headers = {"webhook-id": "id", "webhook-timestamp": "1", "webhook-signature": f"v1,{signature}"}
    assert requests.post(unsigned.url, body, headers=headers).status_code == 202
    service.stop()
    assert [(s["state"], s["pipeline_id"]) for s in gitlab.statuses] == [("success", 9)]


def test_an_incomplete_setting_stops_the_start(tactful, monkeypatch):
    monkeypatch.setenv("TACTFUL_GITHUB_WEBHOOK_SECRET", SECRET)
    assert "TACTFUL_GITHUB_APP_ID" in tactful("serve").error
    monkeypatch.setenv("TACTFUL_GITHUB_APP_ID", "12")
    monkeypatch.setenv("TACTFUL_GITHUB_PRIVATE_KEY", "app.pem")
    assert "not an RSA private key" in tactful("serve").error
