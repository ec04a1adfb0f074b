"""The detector's two stages: the first reads everything, the encoder what that does not clear."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache
from itertools import islice

import numpy as np
from tokenizers import Encoding, Tokenizer

from tactful.core.batching import THREADS, batches
from tactful.inference.classifier import Classifier, Prediction, sigmoid
from tactful.inference.context import Question
from tactful.inference.folder import ModelFolder
from tactful.inference.lora import Lora
from tactful.inference.screen import Screen

MAX_TOKENS = 128
_OVERLAP = 32
_PORTION_CHARACTERS = 20_000
_LOADING = threading.Lock()

Answer = list[Prediction | float]
"""For each window of a text, the encoder's prediction or the first stage's estimate."""


class Cascade:
    def __init__(self, folder: ModelFolder, lora: Lora | None = None) -> None:
        self._classifier = Classifier(folder, lora)
        self._watched = lora.watched if lora else frozenset()
        with _LOADING:
            self._screen, self._tokenizer = _first_stage(folder)
        self._bar, self._shift = (folder.setting("screen", key) for key in ("bar", "shift"))

    def answer(self, questions: Iterable[Question]) -> list[Answer]:
        """While the encoder reads the doubts of one portion, the next is made ready."""
        answers: list[Answer] = []
        begun: Iterable[Answer] = ()
        with ThreadPoolExecutor(THREADS) as threads:
            for portion in batches(questions, lambda asked: len(asked.text), _PORTION_CHARACTERS):
                following = self._begin(portion, threads)
                answers += begun
                begun = following
            return [*answers, *begun]

    def _begin(self, questions: Sequence[Question], threads: Executor) -> Iterator[Answer]:
        encodings = self._tokenizer.encode_batch([question.text for question in questions])
        parts = [[found, *found.overflowing] for found in encodings]
        flat = [(q, window) for q, part in zip(questions, parts, strict=True) for window in part]
        estimates = iter(self._estimates([window for q, window in flat if q.may_clear]))
        started = [
            threads.submit(self._classifier.predict, window, question.context)
            if not question.may_clear or (estimate := next(estimates)) is None
            else estimate
            for question, window in flat
        ]
        found = (item if isinstance(item, float) else item.result() for item in started)
        return (list(islice(found, len(part))) for part in parts)

    def _estimates(self, windows: Sequence[Encoding]) -> list[float | None]:
        """None for a window that the first stage does not clear."""
        texts = [window.ids for window in windows]
        logits = self._screen.logits(texts)
        scores = sigmoid(np.array(logits) + self._shift).tolist()
        return [
            score if logit < self._bar and self._watched.isdisjoint(ids) else None
            for ids, logit, score in zip(texts, logits, scores, strict=True)
        ]


@lru_cache(2)
def _first_stage(folder: ModelFolder) -> tuple[Screen, Tokenizer]:
    """Every adapter shares them."""
    screen, tokenizer = Screen(folder), folder.tokenizer()
    tokenizer.enable_truncation(MAX_TOKENS, stride=_OVERLAP)
    return screen, tokenizer
