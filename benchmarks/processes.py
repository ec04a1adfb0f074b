"""Time whole processes, and weigh them together with their workers."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

TACTFUL = Path(sys.executable).with_name("tactful")
_INHERITED = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


@dataclass
class Command:
    words: Sequence[str | Path]
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)

    def output(self) -> bytes:
        with self._start(subprocess.PIPE) as process:
            output = process.stdout.read()
            self._check(process.wait())
        return output

    def seconds(self) -> float:
        started = time.perf_counter()
        self._check(self._start().wait())
        return time.perf_counter() - started

    def megabytes(self) -> float:
        """The peak of the summed resident sizes, in which shared pages count more than once."""
        process, peak = self._start(), 0
        while (code := process.poll()) is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                # Between fork and exec, a child shows its parent's memory as its own.
                peak = max(peak, sum({member.memory_info().rss for member in family}))
            time.sleep(0.02)
        self._check(code)
        return peak / 1e6

    def _start(self, output: int = subprocess.DEVNULL) -> psutil.Popen:
        variables = _INHERITED | self.variables
        return psutil.Popen(self.words, cwd=self.folder, env=variables, stdout=output)

    def _check(self, code: int) -> None:
        if code and not (
            code == 1 and self.words[0] == TACTFUL
        ):  # For the command, 1 is a verdict.
            raise SystemExit(f"{self.words} could not run")
