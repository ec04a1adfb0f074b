"""Reports for programs: Tactful's own JSON, SARIF, GitLab Code Quality and workflow commands."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote as quote_url

from tactful.core.findings import Contribution, Finding, Review
from tactful.report.escaping import printable
from tactful.report.phrases import Phrases
from tactful.report.quoting import quote

JSON_VERSION = 1
_SARIF_LEVELS = {"note": "note", "warn": "warning", "fail": "error"}
_QUALITY_SEVERITIES = {"note": "info", "warn": "minor", "fail": "critical"}
_COMMANDS = {"note": "notice", "warn": "warning", "fail": "error"}
_MAX_ANNOTATIONS = 30


def as_json(review: Review, phrases: Phrases) -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "status": review.status,
        "scanned": {"files": review.files, "fragments": review.fragments},
        "skipped": [{"path": item.path, "reason": item.reason} for item in review.skipped],
        "unread": [item.path for item in review.skipped if item.unread],
        "exemptions": review.exemptions,
        "findings": [_record(finding, phrases) for finding in review.findings],
        "overruled": [_record(item, phrases) | {"by": item.overruled} for item in review.overruled],
    }


def _record(finding: Finding, phrases: Phrases) -> dict[str, Any]:
    fragment, detection = finding.fragment, finding.detection
    return {
        "fingerprint": finding.fingerprint,
        "kind": fragment.kind,
        "path": fragment.path,
        "line": fragment.line,
        "end_line": fragment.end_line,
        "symbol": fragment.symbol,
        "ref": fragment.ref,
        "text": fragment.text,
        "spans": [list(span) for span in detection.spans],
        "score": round(detection.score, 4),
        "category": detection.category,
        "severity": detection.severity,
        "intent": detection.intent,
        "level": finding.level,
        "reason": phrases.reason(finding),
        "rewrite": finding.rewrite,
    }


def as_words(words: Sequence[Contribution]) -> list[dict[str, Any]]:
    return [{"word": w.word, "span": list(w.span), "contribution": w.weight} for w in words]


def as_sarif(review: Review, phrases: Phrases) -> dict[str, Any]:
    rules = [
        {"id": category, "shortDescription": {"text": phrases.say("reason", category)}}
        for category in sorted({finding.detection.category for finding in review.findings})
    ]
    problems = [
        {"level": "warning", "message": {"text": f"{printable(item.path)}: {item.reason}"}}
        for item in review.skipped
        if item.unread
    ]
    run = {
        "tool": {"driver": {"name": "Tactful", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": problems}],
        "results": [_sarif_result(finding, phrases) for finding in review.findings],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _sarif_result(finding: Finding, phrases: Phrases) -> dict[str, Any]:
    fragment, region = finding.fragment, {"startLine": 1}
    if fragment.starts:
        (line, column), (end_line, end_column) = map(fragment.position, finding.detection.spans[0])
        region = {
            "startLine": line,
            "startColumn": column + 1,
            "endLine": end_line,
            "endColumn": end_column + 1,
        }
    # In a SARIF message, square brackets would make a link.
    message = _message(finding, phrases).replace("[", "\\[").replace("]", "\\]")
    location = {
        "artifactLocation": {"uri": quote_url(_path(finding), errors="replace")},
        "region": region,
    }
    return {
        "ruleId": finding.detection.category,
        "level": _SARIF_LEVELS[finding.level],
        "message": {"text": message},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"tactful/v1": finding.fingerprint},
    }


def as_code_quality(review: Review, phrases: Phrases) -> list[dict[str, Any]]:
    return [
        {
            "description": _message(finding, phrases),
            "check_name": f"tactful/{finding.detection.category}",
            "fingerprint": finding.fingerprint,
            "severity": _QUALITY_SEVERITIES[finding.level],
            "location": {"path": _path(finding), "lines": {"begin": quote(finding).line or 1}},
        }
        for finding in review.findings
    ]


def as_annotations(review: Review, phrases: Phrases) -> str:
    """GitHub workflow commands, which need no token."""
    lines = []
    for finding in review.findings[:_MAX_ANNOTATIONS]:
        place = f"title=Tactful ({phrases.place(finding.fragment)})"
        if finding.fragment.path:
            path = (
                printable(finding.fragment.path)
                .replace("%", "%25")
                .replace(":", "%3A")
                .replace(",", "%2C")
            )
            place = f"file={path},line={quote(finding).line},{place}"
        message = _message(finding, phrases).replace("%", "%25")
        lines.append(f"::{_COMMANDS[finding.level]} {place}::{message}\n")
    return "".join(lines)


def _path(finding: Finding) -> str:
    """Both platforms drop a result that has no path, so a message is given its kind as one."""
    return finding.fragment.path or f"({finding.fragment.kind})"


def _message(finding: Finding, phrases: Phrases) -> str:
    shown = quote(finding)
    advice = f"{phrases.advice(finding, shown.rewrite)} {shown.rewrite or ''}".strip()
    return printable(f"“{shown.text}” {phrases.reason(finding)} {advice}")
