"""Fit the first stage's bar and the score scale on the dev splits, through the exported files."""

import json
import logging
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from tactful.core.errors import InputError
from tactful.detect.preparation import passages
from tactful.inference.context import Context
from tactful.inference.folder import MANIFEST
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.detector.mining import suspicion
from tactful_train.evaluation import scoring
from tactful_train.export import NEUTRAL, write_manifest

LOGIT_AT_THE_BAR = -4.6
"""A text that the first stage clears is given a score of at most 1%."""
log = logging.getLogger(__name__)


def calibrate(sources: Sources, models: Path, screen_loss: float) -> None:
    """Platt scaling, for each context apart, since abuse is far rarer in some."""
    folder = models / "detector"
    manifest = json.loads((folder / MANIFEST).read_bytes())
    write_manifest(folder, **manifest | NEUTRAL)
    pipeline = scoring.load(models)
    scored = scoring.score(pipeline, sources.dev_rows())
    found = [item.row for item in scored if item.level and item.row.toxic]
    bar = float(np.quantile(suspicion(models, found), screen_loss))

    fragments = sources.judged_fragments("dev")
    passed = suspicion(models, fragments) >= bar
    log.info("the first stage passes on %.1f%% of ordinary fragments", 100 * passed.mean())
    scored += scoring.score(pipeline, [fragments[at] for at in np.flatnonzero(passed)])
    calibration = {
        context.name.lower(): _platt([item for item in scored if _context(item.row) == context])
        for context in Context
    }
    screen = {"bar": round(bar, 3), "shift": round(LOGIT_AT_THE_BAR - bar, 3)}
    write_manifest(folder, **manifest | {"calibration": calibration, "screen": screen})


def _context(row: Row) -> Context | None:
    return next((passage.context for passage in passages(row.text, row.kind)), None)


def _platt(scored: list[scoring.Scored]) -> dict[str, Any]:
    if len({bool(item.row.toxic) for item in scored}) < 2:
        raise InputError("The dev splits lack toxic or clean rows of some kind", "Add examples.")
    chances = np.clip([item.score for item in scored], 1e-6, 1 - 1e-6)
    logits = np.log(chances / (1 - chances))[:, None]
    fit = LogisticRegression(C=100).fit(logits, [bool(item.row.toxic) for item in scored])
    return {"scale": round(fit.coef_[0, 0], 4), "shift": round(fit.intercept_[0], 4)}
