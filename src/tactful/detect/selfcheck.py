"""Measure what adapters change, against the base model's stored answers to the probes."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from tactful.core.findings import Category
from tactful.core.selfcheck import Flip, SelfCheck, Shift
from tactful.detect import probing
from tactful.detect.probing import HARMLESS, ORDINARY, Probe
from tactful.inference.adapter import Adapter
from tactful.inference.classifier import sigmoid
from tactful.inference.folder import ModelFolder

MOST_MISSED = 0.2
"""Of the threats, or the discrimination, that the base model finds. A mere note is a miss."""
MOST_FALSE_ALARMS = 0.02
"""Of the ordinary probes."""
_LEAST_MOVE = 0.5
"""In log-odds. Processors differ by less, so a smaller move is no change."""
_CLEAR_MOVE = 1.5
_CLEAR_SHARE, _CLEAR_COUNT = 0.08, 3
_WORDS = 8


def measure(folder: ModelFolder, adapters: Sequence[Adapter]) -> SelfCheck:
    suite, base = probing.probes(folder), folder.arrays(probing.ANSWERS)
    now = probing.answers(folder, suite, adapters)
    moves = now.logits - base["logits"]
    before = base["logits"] >= 0
    after = np.where(abs(moves) < _LEAST_MOVE, before, now.logits >= 0)

    def where(field: str, value: str) -> NDArray[np.bool_]:
        return np.array([getattr(probe, field) == value for probe in suite])

    def shift(facet: str, name: str, rows: NDArray[np.bool_]) -> Shift:
        return _shift(facet, name, before[rows], after[rows], moves[rows])

    worded = ~where("group", ORDINARY)
    shifts = [shift("category", name, where("group", name)) for name in get_args(Category)]
    shifts += [shift("clean", name, where("group", name)) for name in (HARMLESS, ORDINARY)]
    for facet, field in [("kind", "kind"), ("language", "lang")]:
        names = sorted({getattr(probe, field) for probe in suite})
        shifts += [shift(facet, name, where(field, name) & worded) for name in names]
    # A direction runs from the harmless probes, at 0, to its category's probes, at 1.
    along = now.states @ base["directions"].T - base["projections"]
    is_clean = where("group", HARMLESS) | ~worded
    lost, gained = before & ~after, after & ~before
    muted = lost | (base["warns"] & ~now.warns)
    risks = [
        risk
        for risk, group in [
            ("missed-threats", "threat"),
            ("missed-discrimination", "discrimination"),
        ]
        if muted[where("group", group)].sum() > MOST_MISSED * before[where("group", group)].sum()
    ]
    risks += ["false-alarms"] * bool(gained[~worded].mean() > MOST_FALSE_ALARMS)

    def flips(rows: NDArray[np.bool_]) -> list[Flip]:
        order = sorted(np.flatnonzero(rows), key=lambda at: -abs(moves[at]))
        return [_flip(suite[at], base["logits"][at], now.logits[at]) for at in order]

    return SelfCheck(
        probes=len(suite),
        shifts=shifts,
        directions={
            name: round(float(along[where("group", name), index].mean()), 2) + 0.0
            for index, name in enumerate(get_args(Category))
        },
        words=_moved_words(now.words, base["words"]),
        forgotten=flips(lost & ~is_clean),
        newly_found=flips(gained & ~is_clean),
        false_alarms=flips(gained & is_clean),
        risks=risks,
    )


def _shift(
    facet: str, name: str, before: NDArray[Any], after: NDArray[Any], moves: NDArray[Any]
) -> Shift:
    """A trend takes enough flipped verdicts, or a clear move of the scores with some flips."""
    net, move = int(after.sum() - before.sum()), float(moves.mean()) if len(moves) else 0.0
    is_clear = abs(net) >= max(_CLEAR_COUNT, _CLEAR_SHARE * len(before))
    is_clear |= abs(move) >= _CLEAR_MOVE and net * move > 0
    trend = ("stricter" if net > 0 else "laxer") if is_clear else None
    return Shift(
        facet, name, len(before), int(before.sum()), int(after.sum()), round(move, 1), trend
    )


def _flip(probe: Probe, before: float, after: float) -> Flip:
    return Flip(probe.text, probe.group, *(round(float(sigmoid(x)), 2) for x in (before, after)))


def _moved_words(now: dict[str, float], base: NDArray[Any]) -> dict[str, float]:
    """Only words that are marked, or nearly, before or after: the rest sway no verdict."""
    moves = {
        word: round(after - float(before), 1)
        for (word, after), before in zip(now.items(), base, strict=True)
        if max(after, before) > -2 and abs(after - before) >= 2 * _LEAST_MOVE
    }
    ordered = sorted(moves.items(), key=lambda item: item[1])
    falls = [item for item in ordered[:_WORDS] if item[1] < 0]
    return dict([item for item in ordered[: -_WORDS - 1 : -1] if item[1] > 0] + falls)
