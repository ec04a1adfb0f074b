"""Measure the rewrites of the toxic rows that the detector finds."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tactful.core.text import has_han
from tactful_train.data import edits
from tactful_train.data.rows import Row, write_json_lines
from tactful_train.evaluation import judges, scoring
from tactful_train.evaluation.metrics import share

ROWS = 350
"""Of each language."""
_CODE = re.compile(
    r"`[^`]+`|https?://\S+|(?<!\S)@\w+|%[sd]\b|\b\d+\b|\b[a-z]+_\w+|\w+\(\)", re.ASCII
)
"""Written apart from the product's own patterns, so that it can disagree with them."""


def measure(models: Path, rows: Sequence[Row], out: Path, *, judged: bool) -> dict[str, Any]:
    """Also writes `rewrites.jsonl`, since only a reader can say whether one is acceptable."""
    pipeline, hasty = scoring.load(models), scoring.load(models, tries=1)
    toxic = [row for row in rows if row.toxic]
    random.Random(0).shuffle(toxic)
    chosen = [
        r for han in (False, True) for r in [r for r in toxic if has_han(r.text) == han][:ROWS]
    ]
    records: list[dict[str, Any]] = [
        item.record()
        | {
            "rewrite": pipeline.rewrite(item.fragment, item.detection),
            "first try": hasty.rewrite(item.fragment, item.detection) is not None,
        }
        for item in scoring.score(pipeline, chosen)
        if item.detection
    ]
    write_json_lines(out / "rewrites.jsonl", records)
    return {
        language: _figures([r for r in records if has_han(r["text"]) == is_chinese], judged)
        for is_chinese, language in enumerate(["en", "zh"])
    }


def _figures(records: list[dict[str, Any]], judged: bool) -> dict[str, Any]:
    """Advice to delete a text counts only where the reference deletes it too."""
    offered = [r for r in records if r["rewrite"] or r["rewrite"] == r.get("reference") == ""]
    reworded = [
        (r["text"], r["rewrite"]) for r in offered if r["rewrite"] and r["kind"] != "identifier"
    ]
    figures = {
        "findings": len(records),
        "with a rewrite": share(len(offered), len(records)),
        "with a rewrite at the first try": share(
            sum(r["first try"] for r in offered), len(records)
        ),
        "protected items changed": sum(_CODE.findall(a) != _CODE.findall(b) for a, b in reworded),
        "edits": edits.agreement(
            (r["text"], r["rewrite"], r["reference"]) for r in offered if "reference" in r
        ),
    }
    if judged and reworded:
        figures["similarity"] = judges.similarity(reworded)
        if not has_han(reworded[0][0]):
            scores = judges.load_toxic_bert()([new for _, new in reworded])
            clean = sum(score < 0.5 for score in scores)
            figures["clean to toxic-bert"] = share(clean, len(reworded))
    return figures
