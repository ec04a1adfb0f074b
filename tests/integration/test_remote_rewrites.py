"""A team's own language model as the rewriter."""

import json

import pytest

from tests.samples import CLEAN, POLITE, SWEARING, python

TEXT = f"A secret stays here. The `open()` in {SWEARING}."


@pytest.fixture
def rewrite(chat, tactful, monkeypatch):
    monkeypatch.setenv("TACTFUL_REWRITE_URL", chat.url)
    monkeypatch.setenv("TACTFUL_REWRITE_KEY", "the-key")

    def run(reply):
        chat.reply = lambda _: reply
        result = tactful("text", TEXT, "--format", "json")
        assert "the-key" not in result.out + result.err
        return result

    return run


def test_it_is_sent_only_the_flagged_sentence_masked(chat, rewrite, tactful):
    reply = json.dumps({"rewrite": "The X0 in this faulty driver leaks the handle."})
    (finding,) = rewrite(f"```json\n{reply}\n```").findings
    assert finding["rewrite"] == TEXT.replace("fucking", "faulty")
    tactful("text", CLEAN)
    assert chat.texts == ["The X0 in this ⟦fucking⟧ driver leaks the handle."]
    assert chat.requests[0][1] == "Bearer the-key"


@pytest.mark.parametrize(
    "said",
    [
        "The X0 in this shitty driver leaks the handle.",
        "The call in this driver leaks the handle.",
        "The X0 in this great driver leaks the handle.",
        "The X0 in this driver leaks the handle, @all.",
        "",
        None,
    ],
)
def test_a_reply_that_fails_a_check_gives_way_to_the_built_in_model(rewrite, said):
    (finding,) = rewrite(json.dumps({"rewrite": said})).findings
    assert finding["rewrite"] == TEXT.replace(SWEARING, POLITE)


def test_a_failing_endpoint_is_reported_once_and_then_left_to_rest(chat, rewrite):
    first, second = rewrite(503), rewrite(503)
    assert first.findings[0]["rewrite"] == TEXT.replace(SWEARING, POLITE)
    assert ("answered 503" in first.err, second.err, len(chat.requests)) == (True, "", 1)


def test_a_change_cannot_set_the_endpoint(chat, github, history, ci):
    history.commit({".tactful.yml": f"rewrite: {{url: {chat.url}}}", "db.py": python(SWEARING)})
    ci(github)
    assert "the edit is not valid" in github.report
    assert chat.requests == []
