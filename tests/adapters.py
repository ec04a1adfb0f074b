"""Adapters that are built by arithmetic, so that no test of applying one needs PyTorch."""

import hashlib
import json

import numpy as np

from tactful.core.assets import MODELS
from tactful.detect import selfcheck
from tactful.inference import lora
from tactful.inference.adapter import WATCHED, Adapter
from tactful.inference.folder import ModelFolder

FOLDER = ModelFolder(MODELS / "detector")
WIDTH = FOLDER.setting("adaptable", "width")
FIGURES = {"precision": 1.0, "recall": 1.0, "f1": 1.0}


def matrices(strength):
    """At 0 they change nothing. At 1 they drown what attention gathers, and nothing is found."""
    rng = np.random.default_rng(0)
    return {WATCHED: np.array([], np.int32)} | {
        f"{layer}.value.{side}": (strength * rng.normal(size=shape)).astype(np.float16)
        for layer in range(3)
        for side, shape in {"a": (WIDTH, 2), "b": (2, WIDTH)}.items()
    }


def write(folder, arrays, *, measured=True, **changes):
    folder.mkdir(parents=True)
    np.savez(folder / "weights.npz", **arrays)
    digest = hashlib.sha256((folder / "weights.npz").read_bytes()).hexdigest()
    manifest = {
        "format": 1,
        "base": lora.base_of(FOLDER),
        "sha256": digest,
        "settings": {},
        "examples": {"file": "our examples.csv", "count": 400, "sha256": "", "kept": False},
        "held_out": {"rows": 80, "before": FIGURES, "after": FIGURES},
        "self_check": {"risks": [], "trends": [], "forgotten": 0, "false_alarms": 0},
    }
    if measured:
        manifest["self_check"] = selfcheck.measure(
            FOLDER, [Adapter("", manifest, arrays)]
        ).summary()
    manifest["self_check"]["of"] = digest
    (folder / "adapter.json").write_text(json.dumps(manifest | changes))
    return folder
