"""Figures from labels and scores."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tactful.core.text import HAN, Span, overlaps

RESAMPLES = 200
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_BINS = [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01]


def detection(
    labels: Sequence[bool], flagged: Sequence[bool], scores: Sequence[float]
) -> dict[str, Any]:
    """Each figure with its 95% interval, from resampling the rows."""
    table = np.array([labels, flagged, scores], float).T
    draws = np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))
    resampled = [_figures(table[draw]) for draw in draws]
    figures: dict[str, Any] = {"rows": len(table), "toxic": int(sum(labels))}
    for name, value in _figures(table).items():
        interval = np.quantile([found.get(name, value) for found in resampled], [0.025, 0.975])
        figures |= {name: round(value, 3), f"{name} interval": interval.round(3).tolist()}
    return figures


def from_counts(hits: int, found: int, wanted: int) -> dict[str, float]:
    """Precision, recall and F1. One that is undefined is 0."""
    return {name: share(*ratio) for name, ratio in _ratios(hits, found, wanted).items()}


def _ratios(hits: float, found: float, wanted: float) -> dict[str, tuple[float, float]]:
    return {"precision": (hits, found), "recall": (hits, wanted), "f1": (2 * hits, found + wanted)}


def _figures(table: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import roc_auc_score  # Slow to import, and `lora` starts without it.

    labels, flagged, scores = table.T
    ratios = _ratios(labels @ flagged, flagged.sum(), labels.sum())
    figures = {name: float(part / whole) for name, (part, whole) in ratios.items() if whole}
    if 0 < labels.sum() < len(labels):
        figures["roc auc"] = float(roc_auc_score(labels, scores))
    return figures


def span_f1(marked: Iterable[tuple[str, Sequence[Span], Sequence[Span]]]) -> float:
    """For (text, true spans, found spans): the mean over texts of the F1 of their words."""
    scores = []
    for text, true, found in marked:
        words = (word.span() for word in _WORD.finditer(text))
        marks = Counter((overlaps(word, true), overlaps(word, found)) for word in words)
        both = 2 * marks[True, True]
        scores.append(both / max(1, both + marks[True, False] + marks[False, True]))
    return share(sum(scores), len(scores))


def calibration(labels: Sequence[bool], scores: Sequence[float]) -> dict[str, Any]:
    """The share of toxic rows at each score, and the expected calibration error."""
    truth, chances = np.array(labels), np.array(scores)
    places = np.digitize(chances, _BINS)
    bins = [places == place for place in np.unique(places)]
    error = sum(abs(truth[rows].sum() - chances[rows].sum()) for rows in bins)
    return {
        "error": share(float(error), len(truth)),
        "bins": [
            {
                "rows": int(rows.sum()),
                "mean score": round(float(chances[rows].mean()), 3),
                "toxic": round(float(truth[rows].mean()), 3),
            }
            for rows in bins
        ],
    }


def share(part: float, whole: float) -> float:
    return round(part / whole, 3) if whole else 0.0
