"""Check accepted deliveries in the background, with the code that `tactful ci` runs."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tactful.app import output
from tactful.app.ci.run import check
from tactful.app.service.hooks import Delivery
from tactful.core.errors import TactfulError, UnavailableError
from tactful.platforms.interface import Progress

WORKERS = 4
"""They mostly wait for the platform."""
_PAUSES = (10, 60)
"""Seconds before each new try, when the platform has a passing fault."""
_STOPPED = "Not checked: Tactful was stopped. Push or comment to have it checked."


class _Job:
    def __init__(self, delivery: Delivery) -> None:
        self.delivery = delivery
        self._marking = threading.Lock()
        self._has_verdict = False

    def check(self) -> str:
        for pause in _PAUSES:
            try:
                return self._check()
            except UnavailableError:
                time.sleep(pause)
        return self._check()

    def leave_pending(self) -> str:
        """The check may still be running, and a verdict that it has set must stand."""
        if isinstance(target := self.delivery.target(), str):
            return "nothing to check"
        head = target.source.request().head
        with self._marking:
            if self._has_verdict:
                return "stopped after its verdict"
            is_set = target.set_status and target.set_status(head, "pending", _STOPPED, _STOPPED)
        return "stopped, left pending" if is_set else "stopped, and could not set a status"

    def _check(self) -> str:
        if isinstance(target := self.delivery.target(), str):
            return "nothing to check"

        def set_status(head: str, status: Progress, title: str, summary: str) -> bool:
            with self._marking:
                self._has_verdict = bool(
                    target.set_status and target.set_status(head, status, title, summary)
                )
                return self._has_verdict

        outcome = check(replace(target, set_status=set_status))
        if outcome.failure:
            raise outcome.failure
        for remark in outcome.remarks:
            output.log(f"{self.delivery.subject}: {remark}")
        return outcome.review.status


class Bot:
    """A change is never checked twice at once, and waits in the queue at most once."""

    def __init__(self, capacity: int, count: Callable[[str], None]) -> None:
        self._capacity, self._count = capacity, count
        self._waiting: dict[str, _Job] = {}
        self._running: dict[str, _Job] = {}
        self._moved = threading.Condition()
        for _ in range(WORKERS):
            threading.Thread(target=self._work, daemon=True).start()

    def accept(self, delivery: Delivery) -> bool:
        """False if the queue is full."""
        with self._moved:
            if delivery.subject not in self._waiting and len(self._waiting) >= self._capacity:
                output.log(f"{delivery.subject}: refused, as the queue is full. Redeliver it.")
                return False
            self._waiting[delivery.subject] = _Job(delivery)
            self._moved.notify_all()
        return True

    def stop(self, seconds: float) -> None:
        """Finish what there is time for. The rest gets a pending status that says so."""
        with self._moved:
            self._moved.wait_for(lambda: not (self._waiting or self._running), seconds)
            left = self._running | self._waiting
            self._waiting.clear()
        with ThreadPoolExecutor(4 * WORKERS) as pool:
            for subject, job in left.items():
                pool.submit(self._attempt, subject, job.leave_pending)

    def _work(self) -> None:
        while True:
            with self._moved:
                while (subject := self._next()) is None:
                    self._moved.wait()
                job = self._running[subject] = self._waiting.pop(subject)
            self._attempt(subject, job.check)
            with self._moved:
                del self._running[subject]
                self._moved.notify_all()

    def _next(self) -> str | None:
        return next((subject for subject in self._waiting if subject not in self._running), None)

    def _attempt(self, subject: str, action: Callable[[], str]) -> None:
        try:
            result = said = action()
        except TactfulError as error:
            result, said = "error", f"could not run. {error}"
        except Exception as error:  # Its message could quote scanned text.
            result, said = "error", f"could not run: unexpected {type(error).__name__}"
        self._count(result)
        output.log(f"{subject}: {said}")
