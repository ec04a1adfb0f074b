"""Score fragments, each distinct passage once."""

import re
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from tactful.core.change import Fragment
from tactful.core.findings import Detection, Thresholds
from tactful.core.text import Span, merge, overlaps, trim
from tactful.detect.preparation import Passage, passages
from tactful.inference.adapter import Adapter
from tactful.inference.cascade import Cascade, Question
from tactful.inference.classifier import Prediction
from tactful.inference.folder import ModelFolder

PLENTIFUL = ("comment", "string", "identifier", "prose")
"""The kinds that the first stage may clear. A change has few messages, and they all get read."""
_LONGEST_WORD = 24
_WORD = re.compile(r"[a-zA-Z0-9À-ɏ]+(?:[*'’@$!\u200b-\u200d]+[a-zA-Z0-9À-ɏ]+)*\**")
_EDGE = ' \t\r\n,.;:!?_-()"“”，。；：！？、（）'


class ModelDetector:
    def __init__(self, path: Path) -> None:
        folder = ModelFolder(path)
        self._cascade = Cascade(folder)
        self.thresholds = Thresholds(
            *(folder.setting("thresholds", key) for key in ("note", "warn", "fail"))
        )

    def adapted(self, adapters: Sequence[Adapter]) -> "ModelDetector":
        view = copy(self)
        view._cascade = self._cascade.adapted(adapters)
        return view

    def detect(
        self, fragments: Sequence[Fragment], allow: tuple[str, ...] = (), least: float = 0.0
    ) -> list[list[Detection]]:
        """The first stage is tuned to the default thresholds, and stands aside for lower ones."""
        quick = least >= self.thresholds.note
        parts = [
            [
                (passage, Question(passage.text, passage.context, quick and kind in PLENTIFUL))
                for passage in passages(text, kind, allow)
            ]
            for text, kind in ((fragment.text, fragment.kind) for fragment in fragments)
        ]
        questions = list(dict.fromkeys(question for part in parts for _, question in part))
        answers = dict(zip(questions, self._cascade.answer(questions), strict=True))
        return [
            [
                _detection(fragment, passage, found)
                for passage, question in part
                for found in answers[question]
            ]
            for fragment, part in zip(fragments, parts, strict=True)
        ]


def _detection(fragment: Fragment, passage: Passage, found: Prediction | float) -> Detection:
    if isinstance(found, float):
        return Detection(found, (), "venting", 1)
    whole = merge(passage.text, (_widen(passage.text, span) for span in found.spans))
    bare = [
        span for span in (trim(passage.text, span, _EDGE) for span in whole) if span[0] < span[1]
    ]
    spans = merge(fragment.text, map(passage.to_fragment, bare or [(0, len(passage.text))]))
    return Detection(found.score, tuple(spans), found.category, found.severity, found.intent)


def _widen(text: str, span: Span) -> Span:
    """Grow a word piece to its whole word."""
    nearby = _WORD.finditer(text, max(0, span[0] - _LONGEST_WORD), span[1] + _LONGEST_WORD)
    touched = [span, *(word.span() for word in nearby if overlaps(word.span(), [span]))]
    return min(start for start, _ in touched), max(end for _, end in touched)
