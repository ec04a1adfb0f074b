"""The detector's encoder: one passage in, probabilities out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from tactful.core.findings import Category, Intent
from tactful.core.text import Span
from tactful.inference import lora
from tactful.inference.context import Context
from tactful.inference.folder import ModelFolder

_HEADS = ("toxic", "span", "category", "severity", "intent")


@dataclass(frozen=True)
class Prediction:
    score: float
    spans: list[Span]
    """The tokens that carry the offence: those over the span threshold, or else the likeliest."""
    category: Category
    severity: int
    intent: Intent


class Classifier:
    def __init__(self, folder: ModelFolder, adapted: lora.Lora | None = None) -> None:
        self._session = (
            folder.loading(lora.GRAPH, lora.BASE) if adapted else folder.loading(lora.BASE)
        )
        self._matrices = adapted.matrices if adapted else {}
        self._labels = {head: folder.setting("labels", head) for head in _HEADS[2:]}
        self._calibration = [
            [folder.setting("calibration", context.name.lower(), key) for key in ("scale", "shift")]
            for context in Context
        ]
        self._span_threshold = folder.setting("span_threshold")
        self._abusive_threshold = folder.setting("abusive_threshold")

    def predict(self, window: Encoding, context: Context) -> Prediction:
        toxic, span, category, severity, intent = self.outputs(_HEADS, window, context)
        chances = sigmoid(span[1:-1])
        marked = np.flatnonzero(chances >= min(self._span_threshold, 0.8 * chances.max(initial=0)))
        offsets = window.offsets[1:-1]
        scale, shift = self._calibration[context]
        return Prediction(
            score=float(sigmoid(toxic * scale + shift)),
            spans=[offsets[index] for index in marked],
            category=self._labels["category"][category.argmax()],
            severity=self._severity(severity),
            intent=self._labels["intent"][intent.argmax()],
        )

    def outputs(self, names: Sequence[str], window: Encoding, context: Context) -> list[Any]:
        # Alone, never in a batch: int8 scales are taken over the whole input.
        ids = np.array([window.ids], np.int64)
        feed = {"input_ids": ids, "token_type_ids": np.full_like(ids, context)}
        return [output[0] for output in self._session.result().run(names, feed | self._matrices)]

    def _severity(self, logits: NDArray[Any]) -> int:
        """The median of the three grades, but the highest only when it is well ahead."""
        chances = np.exp(logits - logits.max())
        mild, _, abusive = chances / chances.sum()
        grade = 0 if mild >= 0.5 else 2 if abusive >= self._abusive_threshold else 1
        return int(self._labels["severity"][grade])


def sigmoid(logits: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)
