"""Render the report and the inline comments."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tactful.core.change import Fragment, Skipped
from tactful.core.findings import LEVELS, Detection, Finding, Review
from tactful.report.escaping import code, fence
from tactful.report.phrases import Phrases
from tactful.report.quoting import quote
from tactful.report.templating import TeamTemplate, fill

MAX_BYTES = 45_000
"""With the hidden record of findings, this stays under GitHub's 65,535."""
_MAX_FINDINGS = 50
_ICONS = {"pass": "✅", "note": "💬", "warn": "⚠️", "fail": "❌"}


@dataclass(frozen=True)
class Page:
    """What a report needs to know besides the review."""

    phrases: Phrases
    template: TeamTemplate | None = None
    link: Callable[[str, int], str] | None = None
    """The address of a line of a file."""
    label: str | None = None
    """The override label, where there is a pull or merge request to put it on."""
    can_dismiss: bool = False
    fixed: int = 0
    notices: Sequence[str] = ()
    """Paragraphs of Markdown."""


def compile_template(source: str, name: str) -> TeamTemplate:
    """Tried on made-up reviews, so that a mistake shows when the policy is validated."""
    page = Page(Phrases(), template := TeamTemplate(name, source))
    fragment, detection = Fragment("a sample", "commit"), Detection(1, ((2, 8),), "venting", 1)
    findings = tuple(Finding("0" * 12, fragment, detection, level) for level in LEVELS)
    for review in (Review("pass", ()), Review("fail", findings)):
        render(review, page)
    return template


def render(review: Review, page: Page) -> str:
    """Cut at whole findings until it fits. The totals always count them all."""
    filled = page.template.fill if page.template else partial(fill, "report.md.j2")
    shown = _MAX_FINDINGS
    while True:
        text = filled(report=_report(review, page, shown), phrases=page.phrases.table)
        if len(text.encode()) <= MAX_BYTES or not shown:
            text = text.encode()[:MAX_BYTES].decode(errors="ignore")
            text = re.sub(r"\n{3,}", "\n\n", text.replace("\r", ""))
            # GitLab would run a line that starts with a slash as a quick action.
            return re.sub(r"(?m)^/", "&#47;", text).strip() + "\n"
        shown = shown * 3 // 4


def render_inline(finding: Finding, page: Page, suggestion_label: str | None) -> str:
    """With a label for its fence, the finding's edit becomes a one-click suggestion."""
    suggestion = None
    if finding.edit and suggestion_label:
        lines = "".join(f"{line}\n" for line in finding.edit.replacement)
        suggestion = f"{fence(lines, 3)}{suggestion_label}\n{lines}{fence(lines, 3)}"
    return fill("inline.md.j2", finding=_finding(finding, page), suggestion=suggestion)


def _report(review: Review, page: Page, shown: int) -> dict[str, Any]:
    phrases = page.phrases
    listed = review.findings[:shown]
    omitted = len(review.findings) - len(listed)
    unread = [_skipped(item, phrases) for item in review.skipped if item.unread]
    skipped = [_skipped(item, phrases) for item in review.skipped if not item.unread]
    overruled = [
        f"{_place(finding, page)} · {phrases.say('category', finding.detection.category)} · "
        f"{phrases.say('overruled_by', finding.overruled)} · `{finding.fingerprint}`"
        for finding in review.overruled
    ]

    def capped(items: list[str]) -> list[str]:
        return items[:shown] + [phrases.count("more", len(items) - shown)] * (len(items) > shown)

    by_label = f" {phrases.say('overrule_label', label=code(page.label))}" if page.label else ""
    return {
        "status": review.status,
        "icon": _ICONS[review.status],
        "verdict": phrases.verdict(review, page.fixed),
        "summary": phrases.summary(review, page.fixed),
        "counts": {level: review.count(level) for level in LEVELS},
        "notices": page.notices,
        "findings": [_finding(finding, page) for finding in listed if finding.level != "note"],
        "notes": [_finding(finding, page) for finding in listed if finding.level == "note"],
        "notes_title": phrases.count("note", review.count("note")),
        "omitted": phrases.count("omitted", omitted) if omitted else "",
        "overruled": capped(overruled),
        "overruled_title": phrases.count("overruled", len(overruled)),
        "unread": capped(unread),
        "skipped": capped(skipped),
        "skipped_title": phrases.count("skipped", len(skipped)),
        "overrule": phrases.say("overrule") + by_label,
    }


def _finding(finding: Finding, page: Page) -> dict[str, str]:
    phrases, shown = page.phrases, quote(finding)
    marked = (
        f"<ins>**{code(part.strip())}**</ins>" if index % 2 else code(part.strip())
        for index, part in enumerate(shown.parts)
        if part.strip()
    )
    return {
        "fingerprint": finding.fingerprint,
        "icon": _ICONS[finding.level],
        "level": phrases.say("level", finding.level),
        "place": _place(finding, page),
        "category": phrases.say("category", finding.detection.category),
        "confidence": phrases.confidence(finding),
        "text": code(shown.text),
        "marked": " ".join(marked),
        "reason": phrases.reason(finding),
        "advice": phrases.advice(finding, shown.rewrite),
        "rewrite": code(shown.rewrite) if shown.rewrite else "",
        "dismiss": phrases.say("dismiss", fingerprint=finding.fingerprint)
        if page.can_dismiss
        else "",
    }


def _place(finding: Finding, page: Page) -> str:
    fragment, line = finding.fragment, quote(finding).line
    name, url = page.phrases.place(fragment), fragment.url
    if fragment.path and line:
        name, url = (
            code(f"{fragment.path}:{line}"),
            page.link(fragment.path, line) if page.link else None,
        )
    symbol = fragment.symbol if fragment.kind != "identifier" else None
    inside = f" {page.phrases.say('in_symbol')} {code(symbol[-80:])}" if symbol else ""
    return (f"[{name}]({url})" if url else name) + inside


def _skipped(item: Skipped, phrases: Phrases) -> str:
    return f"{code(item.path)}: {phrases.say('skip_reason', item.reason)}"
