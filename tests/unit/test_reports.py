import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tactful.core.assets import TEMPLATES
from tactful.core.change import Fragment, Skipped
from tactful.core.errors import PolicyError
from tactful.core.findings import Detection, Finding, Review
from tactful.report import machine, markdown, terminal
from tactful.report.escaping import to_json
from tactful.report.phrases import Phrases
from tactful.report.quoting import quote

HOSTILE = [
    "@all",
    "#12",
    "\n/close\n",
    "\n::error::x",
    "##[error]",
    "</details>",
    "{{ 7*7 }}",
    "`",
    "``",
    "```",
    "|",
    "\x1b[31m",
    "\u202e",
    "\r",
    "*",
    "[a](b)",
    "<img>",
    "\\",
    " ",
    "%0A",
]


def finding(
    text="what idiot closes the pool twice",
    level="fail",
    rewrite="the pool is closed twice",
    **place,
):
    starts = tuple((14 + n, 2) for n in range(text.count("\n") + 1))
    fragment = Fragment(
        text,
        **{"kind": "comment", "path": "src/db.py", "starts": starts, "symbol": "Pool.close"}
        | place,
    )
    start = text.index("idiot")
    return Finding(
        "9f2c00000000",
        fragment,
        Detection(0.995, ((start, start + 5),), "insult", 3),
        level,
        rewrite,
    )


REVIEW = Review(
    "fail",
    (
        finding(),
        finding(
            "idiot",
            "warn",
            "",
            kind="commit",
            path=None,
            starts=(),
            symbol=None,
            ref="abcdef123456",
        ),
        finding("an idiot check", "note", None),
    ),
    (replace(finding(), overruled="dismissed"),),
    (Skipped("app.min.js", "minified"), Skipped("big.py", "larger than 5 MB", unread=True)),
    files=3,
    fragments=212,
    exemptions=1,
)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_markdown_report(language):
    page = markdown.Page(
        Phrases(language),
        link="https://example.com/{}#L{}".format,
        label="tactful-ok",
        can_dismiss=True,
    )
    assert markdown.render(REVIEW, page) == (
        Path(__file__).parent / f"snapshots/report.{language}.md"
    ).read_text("utf-8")


def test_both_languages_have_every_phrase():
    def keys(language):
        table = json.loads((TEMPLATES / f"phrases/{language}.json").read_bytes())
        return {
            name: set(value) if isinstance(value, dict) else None
            for name, value in table.items()
            if name != "skip_reason"
        }

    assert keys("en") == keys("zh")


def test_the_terminal_underlines_the_span():
    plain = terminal.render(Review("fail", (finding("池 idiot"),)), Phrases(), colour=False)
    assert "  | 池 idiot\n  |    ^^^^^\n" in plain
    assert "\x1b[1;31;4midiot\x1b[0m" in terminal.render(REVIEW, Phrases(), colour=True)


def test_a_long_text_is_quoted_by_its_marked_sentence():
    before, after = "This is fine.\n" * 20, " So is this." * 20
    shown = quote(
        finding(f"{before}What idiot did it?{after}", rewrite=f"{before}Who did it?{after}")
    )
    assert (shown.parts, shown.rewrite, shown.line) == (
        ["What ", "idiot", " did it?"],
        "Who did it?",
        34,
    )


def test_sarif_points_at_the_words():
    result = machine.as_sarif(REVIEW, Phrases())["runs"][0]["results"][0]
    assert result["level"] == "error"
    assert result["locations"][0]["physicalLocation"]["region"] == {
        "startLine": 14,
        "startColumn": 8,
        "endLine": 14,
        "endColumn": 13,
    }


class Outline(HTMLParser):
    """The tags of a page, and its text outside code."""

    def __init__(self, text):
        super().__init__()
        self.items, self.in_code = [], False
        self.feed(MarkdownIt().render(text))

    def handle_starttag(self, tag, attrs):
        self.in_code = tag == "code"
        if not self.in_code:
            self.items.append(tag)

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        if not self.in_code:
            self.items += data.split()


@given(st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=6).map("".join))
def test_scanned_text_stays_text(text):
    def review(text):
        found = finding(
            f"{text} idiot {text}", rewrite=f"a{text}", path=f"{text}.py", symbol=f"f{text}"
        )
        return Review("fail", (found,), skipped=(Skipped(f"{text}.js", "minified"),))

    page = markdown.Page(Phrases())
    report = markdown.render(review(text), page)
    assert Outline(report).items == Outline(markdown.render(review("x"), page)).items
    log, commands = (
        terminal.render(review(text), Phrases(), False),
        machine.as_annotations(review(text), Phrases()),
    )
    as_json = to_json(machine.as_json(review(text), Phrases()), indent=2)
    assert not re.search(r"(?m)^\s*(::|/)", report + log + as_json)
    assert not re.search("##\\[|[\x1b\r\u202e]", report + log + commands + as_json)
    assert commands.count("\n") == 1
    assert json.loads(as_json)["findings"][0]["text"] == f"{text} idiot {text}"


@pytest.mark.parametrize(
    "source",
    [
        "{{ report.__class__.__mro__ }}",
        "{% include '../pyproject.toml' %}",
        "{{ nothing.here }}",
        "{% if %}",
        "{% extends 'report.md.j2' %}\n{% block foter %}Ask us.{% endblock %}",
        "{% for note in report.notes %}{{ note.txt }}{% endfor %}",
    ],
)
def test_a_template_cannot_leave_the_sandbox_or_crash_the_run(source):
    with pytest.raises(PolicyError, match="Mend the template"):
        markdown.compile_template(source, "t.j2")
