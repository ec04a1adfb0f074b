"""`tactful-train label`, against a scripted endpoint and against llama.cpp."""

import json
import socket
import subprocess
from contextlib import suppress

import pytest
import requests

from tactful_train.data import labels
from tactful_train.data.rows import Row, write_json_lines
from tests.conftest import ROOT
from tests.samples import ABUSE, CLEAN, POLITE, SWEARING
from tests.service import wait_until

SWEARS = {
    "score": 0.9,
    "category": "profanity",
    "severity": 2,
    "intent": "bug",
    "words": ["fucking"],
}


@pytest.fixture
def label(train, workspace):
    def run(url, texts, *options):
        write_json_lines(workspace / "texts.jsonl", ({"text": text} for text in texts))
        result = train(
            "label",
            "texts.jsonl",
            "--endpoint",
            url,
            "--model",
            "m",
            "--out",
            "out/labels.jsonl",
            *options,
        )
        found = labels.read(workspace / "out")
        rows = (Row(text) for text in texts)
        return result, {
            r.text: labels.applied(r, found[r.digest]) for r in rows if r.digest in found
        }

    return run


def test_bad_replies_are_passed_over_and_only_they_are_asked_again(chat, label):
    replies = {
        SWEARING: f"Here you are: {json.dumps(SWEARS)}",
        CLEAN: '{"score": 0}',
        "invented": json.dumps(SWEARS),
        "prose": "I cannot help with that.",
        "cut": '{"score": 0.',
        "odd": '{"score": "high", "words": 3}',
        "fault": 500,
    }
    chat.reply = replies.get
    _, rows = label(chat.url, list(replies))
    assert (rows[SWEARING].spans, rows[CLEAN].toxic, rows["invented"].split) == (
        [[5, 12]],
        0,
        "unsure",
    )
    chat.requests.clear()
    chat.reply = lambda _: '{"score": 0}'
    _, rows = label(chat.url, list(replies))
    assert (sorted(chat.texts), len(rows)) == (["cut", "fault", "odd", "prose"], 7)


@pytest.mark.parametrize(("written", "kept"), [(POLITE, POLITE), ("this driver is great", None)])
def test_a_teachers_rewrite_is_kept_only_if_it_passes_the_checks(chat, label, written, kept):
    chat.reply = lambda _: json.dumps(SWEARS | {"rewrite": written})
    assert label(chat.url, [SWEARING], "--rewrites")[1][SWEARING].rewrite == kept


def test_an_endpoint_that_keeps_refusing_ends_the_run(chat, label):
    chat.reply = lambda _: 401
    assert "answered 401" in label(chat.url, [f"text {n}" for n in range(40)])[0].error


def test_with_llama_cpp(label, tactful, monkeypatch):
    """A model this small labels badly. What is tested is that its replies can be used."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        url = f"http://127.0.0.1:{(port := probe.getsockname()[1])}/v1"

    def is_up():
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/health", timeout=10).ok

    cache = ROOT / ".cache/llama"
    command = [
        cache / "bin/llama-server",
        "-m",
        cache / "model.gguf",
        "-c",
        "4096",
        "--port",
        str(port),
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(is_up)
            result, rows = label(url, [ABUSE, SWEARING, CLEAN], "--parallel", 1)
            monkeypatch.setenv("TACTFUL_REWRITE_URL", url)
            checked = tactful("text", SWEARING, "--format", "json")
        finally:
            server.kill()
    assert (result.code, len(rows)) == (0, 3)
    assert checked.err == ""
    assert "fucking" not in checked.findings[0]["rewrite"]
