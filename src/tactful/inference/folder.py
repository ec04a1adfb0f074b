"""A model folder: files that are used only if they match their manifest."""

import hashlib
import json
import threading
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tactful.core.errors import ModelError

MANIFEST = "manifest.json"
FORMAT = 2


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        self._loading = threading.Lock()
        try:
            with self._open(MANIFEST) as stream:
                self._manifest: dict[str, Any] = dict(json.load(stream))
        except (ValueError, TypeError) as error:
            raise self._damaged(f"{MANIFEST} is not a JSON object") from error
        if self.setting("format") != FORMAT:
            raise self._damaged(f"{MANIFEST} is not in format {FORMAT}")

    def setting(self, *keys: str) -> Any:
        value: Any = self._manifest
        for key in keys:
            if not isinstance(value, dict) or key not in value:
                raise self._damaged(f"{MANIFEST} lacks {'/'.join(keys)}")
            value = value[key]
        return value

    def read(self, name: str) -> bytes:
        return Path(self._verified(name)).read_bytes()

    def tokenizer(self, name: str = "tokenizer.json") -> Tokenizer:
        tokenizer = Tokenizer.from_file(self._verified(name))
        tokenizer.encode_special_tokens = True  # A "</s>" in someone's text is only text.
        return tokenizer

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        with np.load(self._verified(name)) as archive:
            return dict(archive)

    def session(self, name: str, weights_in: str | None = None) -> onnxruntime.InferenceSession:
        """Loaded at its first use. `weights_in` is another file that the graph reads."""
        with self._loading:
            if name not in self._sessions:
                if weights_in:
                    self._verified(weights_in)
                self._sessions[name] = self._load(name)
        return self._sessions[name]

    def _load(self, name: str) -> onnxruntime.InferenceSession:
        """One thread for each call, so that a score never depends on the number of cores."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # The graphs were optimized when they were exported.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        return onnxruntime.InferenceSession(self._verified(name), options, ["CPUExecutionProvider"])

    def _verified(self, name: str) -> str:
        with self._open(name) as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != self.setting("sha256", name):
                raise self._damaged(f"{name} does not match its hash")
        return stream.name

    def _open(self, name: str) -> BufferedReader:
        try:
            return (self.path / name).open("rb")
        except OSError as error:
            raise self._damaged(f"cannot read {name} ({error.strerror})") from error

    def _damaged(self, cause: str) -> ModelError:
        return ModelError(
            f"The model in {self.path} is damaged: {cause}",
            "Reinstall Tactful, or pull its image again.",
        )
