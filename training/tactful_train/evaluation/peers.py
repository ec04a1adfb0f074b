"""Other tools on the same rows, each at its own default threshold."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tactful_train.data.rows import Row
from tactful_train.evaluation import judges, metrics

ORDINARY = 4000
"""toxic-bert is too slow for every fragment."""


def scores(name: str, rows: Sequence[Row], cache: Path) -> list[float]:
    path = cache / f"{name}.json"
    known: dict[str, float] = json.loads(path.read_bytes()) if path.exists() else {}
    if new := sorted({row.text for row in rows} - known.keys()):
        known |= zip(new, judges.PEERS[name](new), strict=True)
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(known), encoding="utf-8")
    return [known[row.text] for row in rows]


def compare(sets: dict[str, list[Row]], fragments: list[Row], cache: Path) -> dict[str, Any]:
    sample = random.Random(0).sample(fragments, min(ORDINARY, len(fragments)))
    figures: dict[str, Any] = {}
    for name in judges.PEERS:
        scores(name, [*sample, *(row for rows in sets.values() for row in rows)], cache)
        alarms = sum(score >= 0.5 for score in scores(name, sample, cache))
        figures[name] = {"findings per 10,000 fragments": round(10_000 * alarms / len(sample))}
        for title, rows in sets.items():
            found = scores(name, rows, cache)
            labels = [bool(row.toxic) for row in rows]
            figures[name][title] = metrics.detection(labels, [s >= 0.5 for s in found], found)
    return figures
