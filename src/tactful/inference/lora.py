"""Fit adapters to the inputs of the adaptable graph, which shares the detector's int8 weights."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactful.inference import screen
from tactful.inference.adapter import WATCHED, Adapter
from tactful.inference.folder import ModelFolder

BASE, GRAPH = "model.onnx", "adaptable.onnx"


@dataclass(frozen=True, eq=False)
class Lora:
    matrices: dict[str, NDArray[np.float32]]
    """For each projection, `x @ a @ b` is added to its output. A rank of zero adds nothing."""
    watched: frozenset[int]


def base_of(folder: ModelFolder) -> str:
    """Of everything that an adapter's weights, watched pieces and self-check depend on."""
    files = [folder.setting("sha256", name) for name in (BASE, screen.FILE, "tokenizer.json")]
    parts = json.dumps([files, folder.setting("calibration"), folder.setting("screen")])
    return hashlib.sha256(parts.encode()).hexdigest()


def combined(folder: ModelFolder, adapters: Sequence[Adapter]) -> Lora:
    """Their changes add up, so their ranks stand side by side."""
    width, projections = (folder.setting("adaptable", key) for key in ("width", "projections"))
    empty = {"a": np.zeros((width, 0), np.float32), "b": np.zeros((0, width), np.float32)}
    blank = {f"{projection}.{side}": empty[side] for projection in projections for side in "ab"}
    for adapter in adapters:
        if adapter.manifest["base"] != base_of(folder):
            raise adapter.refusal("was trained on another release's model")
        if not _fits(blank | adapter.arrays, projections, width):
            raise adapter.refusal("is damaged: its weights do not fit the model")
    matrices = {
        name: np.concatenate(
            [none, *(adapter.arrays.get(name, none) for adapter in adapters)],
            axis=int(name.endswith("a")),
            dtype=np.float32,
        )
        for name, none in blank.items()
    }
    watched = (int(piece) for adapter in adapters for piece in adapter.arrays[WATCHED].flat)
    return Lora(matrices, frozenset(watched))


def _fits(arrays: dict[str, NDArray[Any]], projections: list[str], width: int) -> bool:
    pairs = [(arrays[f"{projection}.a"], arrays[f"{projection}.b"]) for projection in projections]
    return (
        WATCHED in arrays
        and len(arrays) == 2 * len(pairs) + 1
        and all(array.dtype.kind in "fi" and np.isfinite(array).all() for array in arrays.values())
        and all(a.ndim == 2 and len(a) == width and b.shape == a.T.shape for a, b in pairs)
    )
