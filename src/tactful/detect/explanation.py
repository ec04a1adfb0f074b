"""What each word adds to a score: how far the log-odds fall when the word is left out."""

import re
from math import log

from tactful.core.change import Fragment, Kind
from tactful.core.errors import InputError
from tactful.core.findings import Contribution
from tactful.core.ports import Detector
from tactful.core.text import HAN
from tactful.detect.preparation import PASSAGE_LETTERS, passages

MAX_WORDS = 2000
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’*@$!][^\W_{HAN}]+)*")


def explain(detector: Detector, fragment: Fragment, allow: tuple[str, ...]) -> list[Contribution]:
    """Only words that are judged are listed. Each costs a reading of the text around it."""
    words = [
        (passage, word.span())
        for passage in passages(fragment.text, fragment.kind, allow)
        for word in _WORD.finditer(passage.text)
    ]
    if len(words) > MAX_WORDS:
        raise InputError(f"--explain takes at most {MAX_WORDS:,} words", "Give a part of the text.")
    texts = [
        passage.text[max(0, start - PASSAGE_LETTERS) : cut]
        + passage.text[end : end + PASSAGE_LETTERS]
        for passage, (start, end) in words
        for cut in (end, start)
    ]
    kind: Kind = fragment.kind if fragment.kind in ("review", "identifier") else "comment"
    odds = [
        max((_log_odds(reading.score) for reading in readings), default=_log_odds(0))
        for readings in detector.detect([Fragment(text, kind) for text in texts])
    ]
    spans = (passage.to_fragment(span) for passage, span in words)
    return [
        Contribution(span, fragment.text[slice(*span)], round(whole - without, 2))
        for span, whole, without in zip(spans, odds[::2], odds[1::2], strict=True)
    ]


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-3), 1 - 1e-4)
    return log(score / (1 - score))
