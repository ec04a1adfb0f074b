"""Gather every figure for one folder of models and one split."""

from pathlib import Path
from typing import Any

from tactful.detect.detector import PLENTIFUL
from tactful_train.data.rows import write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.evaluation import detection, judges, peers, plots, rewriting, scoring
from tactful_train.evaluation.sets import detection_sets


def evaluate(
    sources: Sources,
    models: Path,
    split: str,
    out: Path,
    *,
    only: str | None = None,
    with_peers: bool = False,
) -> dict[str, Any]:
    """`out` gets the plots, and the alarms, errors and rewrites for someone to read."""
    out.mkdir(parents=True, exist_ok=True)
    figures: dict[str, Any] = {}
    if only != "sanitizer":
        figures |= _detector(sources, models, split, out, with_peers)
    if only != "detector":
        figures["rewrites"] = rewriting.measure(models, sources.ours(split), out, judged=with_peers)
    return figures


def _detector(
    sources: Sources, models: Path, split: str, out: Path, with_peers: bool
) -> dict[str, Any]:
    pipeline, sets = scoring.load(models), detection_sets(sources, split)
    scored = {title: scoring.score(pipeline, rows) for title, rows in sets.items()}
    errors = (
        item.record() | {"set": title}
        for title, items in scored.items()
        for item in items
        if bool(item.level) != bool(item.row.toxic)
    )
    write_json_lines(out / "errors.jsonl", errors)
    figures = {
        "detection": {title: detection.on_set(items) for title, items in scored.items()},
        "alarms": detection.alarms(pipeline, sources, split, out),
        "identity": {
            language: detection.identity(pipeline, sources.public(f"hatecheck-{language}"))
            for language in ("en", "zh")
        },
        "first stage": detection.first_stage(pipeline, [r for rows in sets.values() for r in rows]),
    }
    curves = {title: {"Tactful": [item.score for item in items]} for title, items in scored.items()}
    if with_peers:
        cache = sources.work / "peers"
        shared = {title: rows for title, rows in sets.items() if title != "written"}
        source = [row for row in sources.fragments(split) if row.kind in PLENTIFUL]
        figures["peers"] = peers.compare(shared, source, cache)
        for title, rows in shared.items():
            curves[title] |= {name: peers.scores(name, rows, cache) for name in judges.PEERS}
    plots.precision_recall(sets, curves, out / "precision-recall.png")
    return figures
