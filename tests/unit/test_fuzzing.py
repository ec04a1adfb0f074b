"""Valid inputs, damaged: only our own errors come out, and what is accepted can be used."""

import base64
import json
import zlib
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tactful.core.change import Excerpt, Extraction, FileChange, Fragment, RawFile
from tactful.core.errors import InputError, PolicyError
from tactful.core.findings import Review, Thresholds
from tactful.diff.patch import parse_hunks
from tactful.extract.fragments import from_file
from tactful.platforms import ledger
from tactful.platforms.interface import MARKER
from tactful.platforms.local.texts import from_diff
from tactful.policy.loading import load
from tactful.policy.rules import Rules

PIECES = [*"\n\r\t \"'`\\#*/-+@{}[]:,!&09池😀\x85", "", "\r\n", "/*", "*/", '"""', "null"]
HUNKS = "@@ -1,2 +1,2 @@\n x = 1\n-# old\n+# new words\n@@ -8,0 +9 @@\n+# 连接池\n"
DIFFS = [
    f"--- a/a.py\n+++ b/a.py\n{HUNKS}\\ No newline at end of file\n",
    f'diff --git a/a.py "b/\\346\\261\\240.py"\nrename from a.py\nrename to "\\346\\261\\240.py"\n--- a/a.py\n+++ "b/\\346\\261\\240.py"\n{HUNKS}',
    "diff --git a/a b/a\nnew file mode 100644\nindex 0..1\nBinary files /dev/null and b/a differ\n",
]
POLICIES = [
    "thresholds: {note: 0.3, warn: 0.6}\nfail_after: 3\n",
    "deny:\n  - term: master key\n    suggest: main key\n  - term: 黑名单\n",
    "allow: &a [kill switch]\noverrides:\n  - paths: ['[a-c]*.py']\n    allow: *a\n    thresholds: {fail: 0.1}\n",
]
SOURCES = {
    "a.py": 'def close_pool():\n\t"""Shut 😀\n\n\tit down."""\n\tf("连接池")  # for good\n',
    "a.c": '/* Shut 😀\n * it down. */\nint close_pool() { f("连接池"); } // for good\n',
    "a.html": "<p>Shut 😀 it</p><!-- down -->\n<script>f('连接池') // for good\n</script>\n",
    "a.md": "# Shut 😀\n\n> it\n> down\n\n```\ncode\n```\n- 连接池\n",
    "a.pl": 'sub close_pool { # Shut 😀 it\n\tf("连接池\nfor good");\n}\n',
}
ROW = ["9f2c41d07be3", "open", "a.py", "comment", "insult", 2, "old words"]


@st.composite
def damaged(draw, *samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.sampled_from(range(len(text) + 1)))
        cut = draw(st.sampled_from([0, 1, 2, 10]))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + cut :]
    return text


@given(damaged(*DIFFS))
@example('--- a/a\n+++ "b/a\\"\n@@ -0,0 +1 @@\n+words\n')
@example("--- a/a\n+++ b/a\n@@ -0,0 +0,0 @@\n")
def test_a_damaged_diff_is_read_or_refused(text):
    with suppress(InputError):
        for raw in from_diff(text.encode(), None, lambda _: None).files:
            if isinstance(raw, RawFile):
                shown = {
                    excerpt.first_line + at
                    for excerpt in raw.decoded().excerpts
                    for at in range(excerpt.text.count("\n") + 1)
                }
                assert raw.decoded().added <= shown


@given(damaged(HUNKS))
def test_damaged_hunks_give_only_lines_that_they_add(text):
    if patch := parse_hunks(text):
        lines = [
            (first + at, line)
            for first, hunk in patch.hunks
            for at, line in enumerate(hunk.decode().split("\n"))
        ]
        for added in patch.added:
            assert any(at == added and f"\n+{line}" in text for at, line in lines)


@given(damaged(*POLICIES))
def test_a_damaged_policy_is_usable_or_refused(text):
    try:
        policy = load(text, "team.yml")
    except PolicyError as error:
        refusal = str(error)
    else:
        rules, refusal = Rules(policy, Thresholds(0.3, 0.6, 0.9)), None
        least = rules.settings("a.py").thresholds
        assert 0 <= least.note <= least.warn <= least.fail <= 1
        for denied in policy.deny:
            assert rules.assess(Fragment(denied.term, "identifier", "a.py"), [])
    assert refusal is None or "team.yml" in refusal


@pytest.mark.parametrize("path", SOURCES)
@given(data=st.data(), whole=st.booleans())
def test_fragments_of_a_damaged_file_are_where_they_say(path, data, whole):
    text, first = data.draw(damaged(SOURCES[path])), 1 if whole else 40
    lines = dict(enumerate(text.split("\n"), first))
    added = data.draw(st.frozensets(st.sampled_from(list(lines)), min_size=1))
    found = from_file(FileChange(path, (Excerpt(text, first),), added, whole))
    assert isinstance(found, Extraction)
    for fragment in found.fragments:
        for words, (line, column) in zip(fragment.text.split("\n"), fragment.starts, strict=True):
            assert line in added
            assert lines[line][column : column + len(words)] == words


@given(
    damaged(json.dumps([ROW]))
    | st.builds(
        lambda at, value: json.dumps([[*ROW[:at], value, *ROW[at + 1 :]]]),
        st.sampled_from(range(len(ROW))),
        st.sampled_from([None, 1, "池", [], {}]),
    )
)
def test_a_damaged_ledger_is_carried_on_or_dropped(record):
    packed = base64.b64encode(zlib.compress(record.encode())).decode()
    earlier = ledger.decode(f"{MARKER}ledger 1 {packed} -->")
    entries = ledger.advance(earlier, Review("pass", ()))
    assert len(entries) == len(earlier)
    assert all(entry.state != "open" for entry in entries)
    assert ledger.decode(ledger.encode(entries)) == entries
