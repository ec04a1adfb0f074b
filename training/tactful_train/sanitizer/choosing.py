"""Keep the epoch whose edits agree best with the references on dev."""

import logging
from collections.abc import Callable
from pathlib import Path

import torch

log = logging.getLogger(__name__)


class BestEpoch:
    """Called after each step. It keeps its choice on disk, so that a resumed run has it too."""

    def __init__(
        self, model: torch.nn.Module, ends: list[int], score: Callable[[], float], file: Path
    ) -> None:
        self._model, self._ends, self._score, self._file = model, ends, score, file

    def __call__(self, step: int) -> None:
        if step not in self._ends:
            return
        self._model.eval()
        with torch.inference_mode():
            score = self._score()
        self._model.train()
        log.info("epoch %d: edit-level F1 %.3f", self._ends.index(step) + 1, score)
        if step == self._ends[0] or score >= torch.load(self._file)["score"]:
            torch.save({"score": score, "model": self._model.state_dict()}, self._file)

    def restore(self) -> None:
        self._model.load_state_dict(torch.load(self._file)["model"])
        self._file.unlink()
