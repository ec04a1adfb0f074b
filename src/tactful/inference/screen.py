"""The first stage: a small convolution over word pieces that clears the plainly harmless."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from tactful.inference.folder import ModelFolder

FILE = "screen.npz"
WINDOW = 3
_PADDING = 1
_CHUNK = 256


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
        chunks = (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))
        return [logit for chunk in chunks for logit in self._logits(chunk).tolist()]

    def _logits(self, texts: Sequence[Sequence[int]]) -> NDArray[np.float64]:
        padded = [[*ids, *[_PADDING] * (WINDOW - 1)] for ids in texts]
        pieces = self._pieces[np.concatenate(padded)].astype(np.float32)
        count = len(pieces) - WINDOW + 1
        windows = np.hstack([pieces[shift : shift + count] for shift in range(WINDOW)])
        # Odd stretches hold the windows that reach into the next text.
        ends = list(accumulate(map(len, padded)))
        cuts = [0, *(at for end in ends[:-1] for at in (end - WINDOW + 1, end))]
        strongest = np.maximum.reduceat(windows @ self._filters, cuts)[::2]
        logits: NDArray[np.float64] = np.maximum(strongest + self._biases, 0) @ self._votes
        return logits * self._unit
