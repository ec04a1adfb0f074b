"""The first stage: a small convolution over word pieces that clears the plainly harmless."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tactful.inference.folder import ModelFolder

FILE = "screen.npz"
WINDOW = 3
_PADDING = 1
_SHIFTS = np.arange(WINDOW)
_CHUNK = 1024
"""Word pieces at a time, which keeps the work in the processor's cache."""


class Screen:
    """Its weights are small whole numbers, so every sum is exact, in any batch and on any CPU."""

    def __init__(self, folder: ModelFolder) -> None:
        arrays = folder.arrays(FILE)
        self._pieces = arrays["pieces"]
        self._filters, self._biases = (arrays[n].astype(np.float32) for n in ("filters", "biases"))
        self._votes = arrays["votes"].astype(np.float64)
        self._unit = float(arrays["unit"])

    def logits(self, texts: Sequence[Sequence[int]]) -> list[float]:
        """For the word pieces of each text. The higher, the more it needs the encoder."""
        by_length = defaultdict(list)
        for at, ids in enumerate(texts):
            by_length[len(ids)].append(at)
        logits = np.empty(len(texts))
        for length, places in by_length.items():
            for start in range(0, len(places), step := 1 + _CHUNK // length):
                chunk = places[start : start + step]
                logits[chunk] = self._logits([texts[at] for at in chunk])
        return list(logits.tolist())

    def _logits(self, texts: Sequence[Sequence[int]]) -> NDArray[np.float64]:
        """The texts are of one length."""
        length = len(texts[0])
        ids = np.full((length + WINDOW - 1, len(texts)), _PADDING)
        ids.T[:, :length] = texts
        windows = self._pieces.take(ids[np.arange(length)[:, None] + _SHIFTS].swapaxes(1, 2), 0)
        found = windows.reshape(-1, len(self._filters)).astype(np.float32) @ self._filters
        strongest = found.reshape(length, len(texts), -1).max(0)
        logits: NDArray[np.float64] = np.maximum(strongest + self._biases, 0) @ self._votes
        return logits * self._unit
