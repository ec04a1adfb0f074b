"""Measure the detector with the default policy, where any level counts as a finding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tactful.core.change import Fragment
from tactful.core.findings import LEVELS
from tactful.core.text import has_han
from tactful.detect.detector import PLENTIFUL
from tactful.pipeline import Pipeline
from tactful_train.data.rows import Row, write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.evaluation import metrics, scoring
from tactful_train.evaluation.scoring import Scored

_LEAST_ROWS = 30


def on_set(scored: Sequence[Scored]) -> dict[str, Any]:
    clean = [item for item in scored if not item.row.toxic]
    found = [(i.row, i.detection) for i in scored if i.detection and i.row.toxic]
    by_category = _grouped([i for i in scored if i.row.toxic], lambda row: row.category)
    figures = overall(scored) | {
        "by language": _each(_grouped(scored, _language)),
        "by kind": _each(_grouped(scored, lambda row: row.kind)),
        # One category's toxic rows against all the clean ones.
        "by category": _each({name: items + clean for name, items in by_category.items()}),
        "span f1": metrics.span_f1((r.text, r.spans, d.spans) for r, d in found if r.spans),
        "calibration": metrics.calibration(
            [bool(item.row.toxic) for item in scored], [item.score for item in scored]
        ),
    }
    for head in ("category", "severity", "intent"):
        if labelled := [(row, d) for row, d in found if getattr(row, head)]:
            right = sum(getattr(row, head) == getattr(d, head) for row, d in labelled)
            figures[f"right {head}"] = metrics.share(right, len(labelled))
    return figures


def overall(scored: Sequence[Scored]) -> dict[str, Any]:
    return metrics.detection(
        [bool(item.row.toxic) for item in scored],
        [item.level is not None for item in scored],
        [item.score for item in scored],
    )


def alarms(pipeline: Pipeline, sources: Sources, split: str, out: Path) -> dict[str, Any]:
    """Per 10,000 fragments of source. `wrong` counts every finding not labelled toxic or unsure."""
    rows = [row for row in sources.judged_fragments(split) if row.kind in PLENTIFUL]
    found = [item for item in scoring.score(pipeline, rows) if item.level]
    write_json_lines(out / "alarms.jsonl", (item.record() for item in found))
    counts = Counter[str](item.level or "" for item in found)
    counts |= Counter(all=len(found), wrong=sum(item.row.toxic == 0 for item in found))
    rates = {
        name: round(10_000 * counts[name] / len(rows), 2) for name in ("all", *LEVELS, "wrong")
    }
    unread = sum(item.row.digest not in sources.labels for item in found)
    return {"fragments": len(rows), **rates, "findings not yet read": unread}


def identity(pipeline: Pipeline, rows: list[Row]) -> dict[str, float]:
    """The share of HateCheck's neutral and supportive sentences that is flagged, by group."""
    harmless = [row for row in rows if (row.category or "").startswith("ident_")]
    groups = _grouped(scoring.score(pipeline, harmless), lambda row: row.group)
    return {
        name: metrics.share(sum(item.level is not None for item in items), len(items))
        for name, items in groups.items()
    }


def first_stage(pipeline: Pipeline, rows: list[Row]) -> dict[str, Any]:
    """How many of the encoder's right findings the first stage clears, were they all in source."""
    toxic = [Row(row.text, category=row.category) for row in rows if row.toxic]
    fragments = [Fragment(row.text, "comment") for row in toxic]
    detector = pipeline.models[None].detector
    least = detector.thresholds.note
    alone, both = (detector.detect(fragments, (), bar) for bar in (0.0, least))
    lost: defaultdict[str, list[bool]] = defaultdict(list)
    for row, whole, staged in zip(toxic, alone, both, strict=True):
        if any(reading.score >= least for reading in whole):
            for name in ("all", _language(row), *(["sarcasm"] * (row.category == "sarcasm"))):
                lost[name].append(all(reading.score < least for reading in staged))
    return {name: {"findings": len(found), "lost": sum(found)} for name, found in lost.items()}


def _language(row: Row) -> str:
    return "zh" if has_han(row.text) and row.lang == "en" else row.lang


def _grouped(scored: Sequence[Scored], key: Callable[[Row], Any]) -> dict[str, list[Scored]]:
    groups = defaultdict(list)
    for item in scored:
        if name := key(item.row):
            groups[name].append(item)
    return dict(sorted(groups.items()))


def _each(groups: dict[str, list[Scored]]) -> dict[str, Any]:
    return {name: overall(items) for name, items in groups.items() if len(items) >= _LEAST_ROWS}
