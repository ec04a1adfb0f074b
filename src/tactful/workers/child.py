"""A worker's own side: read a list of jobs, and write the outcome of each as soon as it is known.

The kernel enforces the limits, so they hold inside a regular expression or a parser's C code.
"""

import gc
import pickle
import signal
import sys

MAX_BYTES = 1_000_000_000
READY = b"<ready>\n"
"""What comes before it, Python's own start-up has printed."""


def serve() -> None:
    def send(data: bytes) -> None:
        answers.write(data)
        answers.flush()

    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A service that is stopped finishes its work.
    gc.set_threshold(50_000)
    _limit_memory()
    send(READY)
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
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        limits = (MAX_BYTES, *resource.getrlimit(resource.RLIMIT_DATA))
        most = min(limit for limit in limits if limit != resource.RLIM_INFINITY)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
