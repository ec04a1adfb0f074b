"""The detector's two stages: the first reads everything, the encoder what that does not clear."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from tactful.inference import lora
from tactful.inference.adapter import Adapter
from tactful.inference.classifier import Classifier, Context, Prediction, sigmoid
from tactful.inference.folder import ModelFolder
from tactful.inference.screen import Screen

MAX_TOKENS = 128
_OVERLAP = 32
_MAX_THREADS = 8


class Question(NamedTuple):
    text: str
    context: Context
    may_clear: bool
    """Whether the first stage's word is enough."""


class Cascade:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._lora: lora.Lora | None = None
        self._pool = ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1))
        self._screen = Screen(folder)
        self._tokenizer = folder.tokenizer()
        self._tokenizer.enable_truncation(MAX_TOKENS, stride=_OVERLAP)
        self._bar, self._shift = (folder.setting("screen", key) for key in ("bar", "shift"))

    def adapted(self, adapters: Sequence[Adapter]) -> "Cascade":
        """A view that shares this one's models and threads."""
        view = copy(self)
        view._lora = lora.combined(self._folder, adapters)
        return view

    def answer(self, questions: Sequence[Question]) -> list[list[Prediction | float]]:
        """For each window of each text, the encoder's prediction or the first stage's estimate."""
        parts = self._windows([question.text for question in questions])
        flat = [(q, window) for q, part in zip(questions, parts, strict=True) for window in part]
        logits = np.array(self._screen.logits([window.ids for _, window in flat]))
        found: list[Prediction | float] = sigmoid(logits + self._shift).tolist()
        watched = self._lora.watched if self._lora else frozenset()
        doubts = [
            at
            for at, (question, window) in enumerate(flat)
            if logits[at] >= self._bar
            or not question.may_clear
            or (watched and not watched.isdisjoint(window.ids))
        ]
        if doubts:
            predict = Classifier(self._folder, self._lora).predict
            predictions = self._pool.map(
                lambda at: predict(flat[at][1], flat[at][0].context), doubts
            )
            for at, prediction in zip(doubts, predictions, strict=True):
                found[at] = prediction
        answers = iter(found)
        return [[next(answers) for _ in part] for part in parts]

    def _windows(self, texts: list[str]) -> list[list[Encoding]]:
        return [[found, *found.overflowing] for found in self._tokenizer.encode_batch(texts)]
