"""The verdict on each of many texts, as `text --jsonl` and the service give it."""

from collections.abc import Sequence
from typing import Any

from tactful.core.change import Fragment, Message, Skipped
from tactful.core.errors import InputError
from tactful.core.findings import Detection, Level
from tactful.extract.messages import from_message
from tactful.pipeline import Pipeline
from tactful.policy.rules import gravity


def fragment_of(message: Message) -> Fragment:
    if isinstance(found := from_message(message), Skipped):
        raise InputError(f"A text is {found.reason}", "Split it.")
    return next(iter(found.fragments), Fragment("", message.kind))


def of_texts(
    pipeline: Pipeline, fragments: Sequence[Fragment], most_rewrites: int | None = None
) -> list[dict[str, Any]]:
    """With a limit, the gravest findings get the rewrites."""
    readings = pipeline.read(fragments)
    assessed = [pipeline.rules.assess(*pair) for pair in zip(fragments, readings, strict=True)]
    results = [_result(*pair) for pair in zip(readings, assessed, strict=True)]
    findings = [(at, found) for at, found in enumerate(assessed) if found]
    findings.sort(key=lambda item: gravity(*item[1]), reverse=True)
    chosen = {at: (fragments[at], detection) for at, (detection, _) in findings[:most_rewrites]}
    for at, rewrite in zip(chosen, pipeline.rewrite_each(chosen.values()), strict=True):
        results[at]["rewrite"] = rewrite
    return results


def _result(readings: list[Detection], assessed: tuple[Detection, Level] | None) -> dict[str, Any]:
    detection, level = assessed or (None, None)
    scores = (reading.score for reading in ([detection] if detection else readings))
    return {
        "toxic": detection is not None,
        "score": round(max(scores, default=0.0), 4),
        "spans": detection.spans if detection else [],
        "category": detection and detection.category,
        "severity": detection and detection.severity,
        "level": level,
        "rewrite": None,
    }
