"""Score fragments, each distinct passage once."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tactful.core.change import Fragment
from tactful.core.findings import Detection, Thresholds
from tactful.core.text import Span, merge, overlaps, trim
from tactful.detect.preparation import Passage, passages
from tactful.inference.context import Question
from tactful.inference.folder import ModelFolder

if TYPE_CHECKING:
    from tactful.inference.cascade import Cascade
    from tactful.inference.classifier import Prediction
    from tactful.inference.lora import Lora

PLENTIFUL = ("comment", "string", "identifier", "prose")
"""The kinds that the first stage may clear. A change has few messages, and they all get read."""
_LONGEST_WORD = 24
_WORD = re.compile(r"[a-zA-Z0-9À-ɏ]+(?:[*'’@$!\u200b-\u200d]+[a-zA-Z0-9À-ɏ]+)*\**")
_EDGE = ' \t\r\n,.;:!?_-()"“”，。；：！？、（）'


class ModelDetector:
    def __init__(self, folder: ModelFolder, lora: "Lora | None" = None) -> None:
        self._folder, self._lora = folder, lora
        self.thresholds = Thresholds(
            *(folder.setting("thresholds", key) for key in ("note", "warn", "fail"))
        )

    @cached_property
    def _cascade(self) -> "Cascade":
        from tactful.inference.cascade import Cascade

        return Cascade(self._folder, self._lora)

    def prepare(self) -> None:
        self._cascade.answer([])

    def detect(
        self, fragments: Sequence[Fragment], allow: tuple[str, ...] = (), least: float = 0.0
    ) -> list[list[Detection]]:
        """The first stage is tuned to the default thresholds, and stands aside for lower ones."""
        quick = least >= self.thresholds.note
        parts: list[list[tuple[Passage, int]]] = []
        numbers: dict[Question, int] = {}

        def questions() -> Iterator[Question]:
            for fragment in fragments:
                parts.append([])
                may_clear = quick and fragment.kind in PLENTIFUL
                for passage in passages(fragment.text, fragment.kind, allow):
                    question = Question(passage.text, passage.context, may_clear)
                    if question not in numbers:
                        numbers[question] = len(numbers)
                        yield question
                    parts[-1].append((passage, numbers[question]))

        answers = self._cascade.answer(questions())
        return [
            [
                _detection(fragment, passage, found, least)
                for passage, at in part
                for found in answers[at]
            ]
            for fragment, part in zip(fragments, parts, strict=True)
        ]


def _detection(
    fragment: Fragment, passage: Passage, found: "Prediction | float", least: float
) -> Detection:
    if isinstance(found, float):
        return Detection(found, (), "venting", 1)
    if found.score < least:
        return Detection(found.score, (), found.category, found.severity, found.intent)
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
