"""Hand jobs to worker processes. A job that hangs or crashes costs only its own result."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakSet

from tactful.core.batching import THREADS, batches
from tactful.core.errors import InputError
from tactful.workers.child import READY

Item = TypeVar("Item")
Result = TypeVar("Result")
_Job = tuple[Callable[[], Any], float]
"""A function, and the seconds that it may take."""

LEAST_SECONDS, SECONDS_A_MEGABYTE = 5, 8
_WORKERS = max(1, THREADS // 2)
"""For one run. Parsing is the smaller part of its work."""
_PARCEL_BYTES = 400_000
"""Jobs travel together up to this size, which is worth the start of another worker."""
_LARGE_RUN_BYTES = 3_000_000
_PIPE_BYTES = 65_536


def start(*modules: str) -> None:
    """Start a worker that imports these now, so that it is ready when the first job comes."""
    if not _pool.idle:
        _pool.idle.append(_pool.started(modules))


def one(run: Callable[[], Result], size: int = 0) -> Result | None:
    """None if it crashes, or passes a limit. Its time grows with the bytes that it has to read.

    The function and its result are pickled. An exception that it raises is raised again here.
    """
    result: Result | None = _pool.run([_job(run, size)])[0]
    return result


def each(
    run: Callable[[Item], Result], items: Iterable[Item], size: Callable[[Item], int]
) -> Iterator[tuple[Item, Result | None]]:
    """In order, as `one` would give them. Work begins at once, and keeps only a little ahead."""

    def work(parcel: list[Item]) -> Iterator[tuple[Item, Result | None]]:
        jobs = [_job(partial(run, item), size(item)) for item in parcel]
        return zip(parcel, _pool.run(jobs), strict=True)

    def results() -> Iterator[tuple[Item, Result | None]]:
        total = 0
        while waiting:
            done = waiting.popleft().result()
            waiting.extend(islice(sent, 1))
            for item, result in done:
                total += size(item)
                yield item, result
        if total > _LARGE_RUN_BYTES:  # A worker's heap does not shrink.
            _pool.stop_idle()

    threads = ThreadPoolExecutor(_WORKERS)
    sent = (threads.submit(work, parcel) for parcel in batches(items, size, _PARCEL_BYTES))
    waiting = deque(islice(sent, 2 * _WORKERS + 1))
    return results()


def _job(run: Callable[[], Any], size: int) -> _Job:
    return run, LEAST_SECONDS + size * SECONDS_A_MEGABYTE / 1e6


class _Worker:
    def __init__(self, modules: Sequence[str] = ()) -> None:
        imports = ", ".join([*modules, "tactful.workers.child as child"])
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {imports}; child.serve()"
        # Either flag keeps the working folder, which is under review, out of its imports.
        flags = ["-I" if sys.flags.isolated else "-P"] + ["-B"] * sys.dont_write_bytecode
        self._is_ready = False
        # In a group of its own, so that Ctrl-C lets a service finish what it has in hand.
        self.process = subprocess.Popen(
            [sys.executable, *flags, "-c", code, *map(str, sys.path)],
            _PIPE_BYTES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A copy, as another thread's import may set a variable. An unbuffered write can be
            # cut short by a pause, such as a laptop's sleep.
            env=os.environ | {"PYTHONUNBUFFERED": ""},
            start_new_session=True,
        )

    def run(self, jobs: Sequence[_Job]) -> Iterator[Any]:
        """Ends early if the process does."""
        ask, answers = self.process.stdin, self.process.stdout
        assert ask
        assert answers
        with suppress(OSError):
            ask.write(pickle.dumps(jobs))
            ask.flush()
        if not (self._is_ready or any(line.endswith(READY) for line in answers)):
            raise InputError(
                f"{sys.executable} does not start as a worker",
                "It must be a Python that can import Tactful. Reinstall it there.",
            )
        self._is_ready = True
        for _ in jobs:
            try:
                result, error = pickle.load(answers)
            except (EOFError, pickle.UnpicklingError):
                return
            if error:
                raise error
            yield result

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


class _Pool:
    def __init__(self) -> None:
        self.idle: list[_Worker] = []
        self.every: WeakSet[_Worker] = WeakSet()
        self.is_stopped = False
        self._places = threading.Semaphore(max(2, THREADS))

    def run(self, jobs: Sequence[_Job]) -> list[Any]:
        results: list[Any] = []
        with self._places:
            while len(results) < len(jobs) and not self.is_stopped:
                worker = self._take()
                try:
                    results += worker.run(jobs[len(results) :])
                finally:
                    if len(results) == len(jobs):
                        self.idle.append(worker)
                    else:
                        worker.stop()
                        results.append(None)
        return results

    def stop_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self.idle.pop().stop()

    def _take(self) -> _Worker:
        with suppress(IndexError):
            while (worker := self.idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        return self.started()

    def started(self, modules: Sequence[str] = ()) -> _Worker:
        self.every.add(worker := _Worker(modules))
        return worker


def _forget() -> None:
    """A forked process must not talk to its parent's workers."""
    global _pool
    _pool = _Pool()


@atexit.register
def stop() -> None:
    """At the end of the process."""
    _pool.is_stopped = True
    for worker in list(_pool.every):
        worker.process.kill()
    _pool.stop_idle()


_pool = _Pool()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
