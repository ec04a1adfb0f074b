"""A team adapter as it is stored: a manifest, and low-rank matrices for the attention layers."""

import hashlib
import io
import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tactful.core.errors import AdapterError

if TYPE_CHECKING:
    from numpy.typing import NDArray

MANIFEST, WEIGHTS, EXAMPLES = "adapter.json", "weights.npz", "examples.jsonl"
FORMAT = 1
WATCHED = "watched"
"""The name of the word pieces that the first stage may not clear. The rest are `LAYER.PART.a|b`."""
MAX_BYTES = 2_000_000
_SHAPE = {
    "base": str,
    "sha256": str,
    "settings": dict,
    "examples": {"file": str, "count": int, "sha256": str, "kept": bool},
    "held_out": {"rows": int, "before": {"f1": float}, "after": {"f1": float}},
    "self_check": {"of": str, "risks": list, "trends": list, "forgotten": int, "false_alarms": int},
}


@dataclass(frozen=True, eq=False)
class Adapter:
    name: str
    """Its folder, as the user named it."""
    manifest: dict[str, Any]
    arrays: "dict[str, NDArray[Any]]"

    @property
    def digest(self) -> str:
        return str(self.manifest["sha256"])

    @property
    def risks(self) -> list[str]:
        """What its self-check found that a policy must accept by name."""
        return list(self.manifest["self_check"]["risks"])

    def refusal(self, cause: str) -> AdapterError:
        return _refusal(self.name, cause, self.manifest)


def load(name: str, read: Callable[[str], bytes | None]) -> Adapter:
    """`read` gives a file of the folder. Whether it fits the base model is checked on use."""
    import numpy as np

    manifest = read_manifest(name, read)
    data = read(WEIGHTS) or b""
    if hashlib.sha256(data).hexdigest() != manifest["sha256"]:
        raise _refusal(name, f"is damaged: {WEIGHTS} is missing or has changed", manifest)
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            if sum(item.file_size for item in archive.zip.infolist()) > MAX_BYTES:
                raise ValueError(f"over {MAX_BYTES:,} bytes")
            arrays = {name: np.asarray(array) for name, array in archive.items()}
    except Exception as error:  # zipfile and numpy raise a dozen kinds.
        raise _refusal(name, f"is damaged: cannot read {WEIGHTS} ({error})", manifest) from error
    return Adapter(name, manifest, arrays)


def read_manifest(name: str, read: Callable[[str], bytes | None]) -> dict[str, Any]:
    if (data := read(MANIFEST)) is None:
        raise AdapterError(
            f"There is no adapter in {name}",
            "Name a folder from `tactful-train lora`. In CI it must be on the default branch.",
        )
    try:
        manifest: dict[str, Any] = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError) as error:
        raise _refusal(name, f"is damaged: {MANIFEST} is not a JSON object", None) from error
    if isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise AdapterError(f"The adapter in {name} is from a later release", "Upgrade Tactful.")
    if manifest.get("format") != FORMAT or not _has_shape(manifest, _SHAPE):
        raise _refusal(name, f"is damaged: {MANIFEST} lacks a key", None)
    if manifest["self_check"]["of"] != manifest["sha256"]:
        raise _refusal(name, "is damaged: its self-check is not of these weights", None)
    return manifest


def _has_shape(value: Any, shape: Any) -> bool:
    if not isinstance(shape, dict):
        return isinstance(value, shape)
    return isinstance(value, dict) and all(_has_shape(value.get(key), shape[key]) for key in shape)


def _refusal(name: str, cause: str, manifest: dict[str, Any] | None) -> AdapterError:
    folder = shlex.quote(name)
    if manifest is None:
        command = f"--examples FILE --out {folder}"
    elif manifest["examples"]["kept"]:
        command = f"--retrain {folder}"
    else:
        command = f"--retrain {folder} --examples {shlex.quote(manifest['examples']['file'])}"
    return AdapterError(
        f"The adapter in {name} {cause}", f"Train it again: `tactful-train lora {command}`."
    )
