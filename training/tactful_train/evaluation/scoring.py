"""Run rows through the product, with the models of a given folder and the default policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from tactful.core.change import Fragment, Kind
from tactful.core.findings import Detection, Level
from tactful.core.ports import Models
from tactful.detect.detector import ModelDetector
from tactful.inference import lora
from tactful.inference.adapter import Adapter
from tactful.inference.folder import ModelFolder
from tactful.pipeline import Pipeline
from tactful.policy.model import Policy
from tactful.policy.rules import Rules
from tactful.rewrite.rewriter import ModelRewriter, Sanitizers
from tactful_train.data.rows import Row


@dataclass(frozen=True)
class Scored:
    row: Row
    fragment: Fragment
    score: float
    detection: Detection | None
    """None unless the row is a finding."""
    level: Level | None

    def record(self) -> dict[str, Any]:
        """For someone to read."""
        row, spans = self.row, self.detection.spans if self.detection else ()
        return {
            "text": row.text,
            "kind": row.kind,
            "group": row.group,
            "toxic": row.toxic,
            "score": round(self.score, 3),
            "level": self.level,
            "marked": [row.text[start:end] for start, end in spans],
        } | ({} if row.rewrite is None else {"reference": row.rewrite})


def load(models: Path, tries: int | None = None, adapters: Sequence[Adapter] = ()) -> Pipeline:
    folder = ModelFolder(models / "detector")
    detector = ModelDetector(folder, lora.combined(folder, adapters) if adapters else None)
    rewriter = ModelRewriter(Sanitizers(models / "rewriter"), detector, tries=tries)
    return Pipeline(
        {None: Models(detector, lambda: rewriter)}, Rules(Policy(), detector.thresholds)
    )


def score(pipeline: Pipeline, rows: Sequence[Row]) -> list[Scored]:
    fragments = [Fragment(row.text, cast(Kind, row.kind)) for row in rows]
    scored = []
    for row, fragment, readings in zip(rows, fragments, pipeline.read(fragments), strict=True):
        detection, level = pipeline.rules.assess(fragment, readings) or (None, None)
        highest = max((reading.score for reading in readings), default=0.0)
        scored.append(Scored(row, fragment, highest, detection, level))
    return scored
