"""A worker's own side: read a list of jobs, and write the outcome of each as soon as it is known.

The kernel enforces the limits, so they hold inside a regular expression or a parser's C code.
"""

import gc
import pickle
import signal
import sys

MAX_BYTES = 1_000_000_000


def serve() -> None:
    def send(data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    gc.set_threshold(50_000)
    _limit_memory()
    send(b".")  # It has started.
    while True:  # Until the end of its input raises an error, which nobody sees.
        for run, seconds in pickle.load(sys.stdin.buffer):
            _limit_time(seconds)
            try:
                send(pickle.dumps((run(), None)))
            except (MemoryError, RecursionError):
                return
            except Exception as error:
                send(pickle.dumps((None, error)))
            _limit_time(0)


def _limit_time(seconds: float) -> None:
    """In processor time, so that a busy machine changes nothing. The signal ends the process."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        limits = (MAX_BYTES, *resource.getrlimit(resource.RLIMIT_DATA))
        most = min(limit for limit in limits if limit != resource.RLIM_INFINITY)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
