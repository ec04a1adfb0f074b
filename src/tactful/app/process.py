"""What makes a process start and end quickly."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from tactful.workers import pool


def start_parser() -> None:
    """On another core, while this one imports the rest."""
    pool.start(
        "chardet", "tactful.diff.files", "tactful.extract.fragments", "tactful.extract.syntax"
    )


def tune() -> None:
    """For a process that is all ours."""
    gc.set_threshold(50_000)
    sys.setswitchinterval(0.001)  # The encoder's threads need the lock only for moments.
    # Between the first stage's small products, numpy's idle threads would spin on our cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Set now, as numpy would set it while other threads read the environment.
    os.environ.setdefault("OPENBLAS_MAIN_FREE", "1")


def leave(code: int) -> NoReturn:
    """Without freeing the models and modules one by one, which is a tenth of a short run."""
    pool.stop()
    with suppress(OSError, AttributeError):  # It may be closed.
        sys.stdout.flush()
    os._exit(code)
