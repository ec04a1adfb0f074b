"""A model folder: files that are used only if they match their manifest.

Each library is imported with the first file that needs it, so that reading a setting costs nothing.
"""

import hashlib
import json
import os
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from io import BufferedReader
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from tactful.core.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MANIFEST = "manifest.json"
FORMAT = 2
_PROVIDERS = ["CPUExecutionProvider"]
_LOADS: "WeakSet[Future[InferenceSession]]" = WeakSet()
if sys.platform != "win32":  # In a forked process, no thread would finish them.
    os.register_at_fork(before=lambda: wait(list(_LOADS)))


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._sessions: dict[str, Future[InferenceSession]] = {}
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

    def tokenizer(self, name: str = "tokenizer.json") -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(self._verified(name))
        tokenizer.encode_special_tokens = True  # A "</s>" in someone's text is only text.
        return tokenizer

    def arrays(self, name: str) -> "dict[str, NDArray[Any]]":
        import numpy as np

        with np.load(self._verified(name)) as archive:
            return dict(archive)

    def loading(self, name: str, weights_in: str | None = None) -> "Future[InferenceSession]":
        """A graph loads once, in the background. `weights_in` is another file that it reads."""
        with self._loading:
            if name not in self._sessions:
                thread = ThreadPoolExecutor(1)
                hashing = thread.map(self._verified, filter(None, [weights_in, name]))
                import onnxruntime

                *_, path = hashing
                options = onnxruntime.SessionOptions()
                # One thread for each call, so that a score never depends on the number of cores.
                options.intra_op_num_threads = 1
                options.log_severity_level = 3
                # The graphs were optimized when they were exported.
                options.graph_optimization_level = (
                    onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
                )
                self._sessions[name] = thread.submit(
                    onnxruntime.InferenceSession, path, options, _PROVIDERS
                )
                _LOADS.add(self._sessions[name])
        return self._sessions[name]

    def _verified(self, name: str) -> str:
        """Hashed in one call, which other threads need not wait for."""
        with self._open(name) as stream:
            data = mmap(stream.fileno(), 0, access=ACCESS_READ) if stream.peek(1) else b""
            if hashlib.sha256(data).hexdigest() != self.setting("sha256", name):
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
