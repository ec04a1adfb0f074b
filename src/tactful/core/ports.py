"""What the pipeline needs from the models."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from tactful.core.change import Fragment
from tactful.core.findings import Detection, Thresholds


class Detector(Protocol):
    thresholds: Thresholds

    def prepare(self) -> None:
        """Load now what `detect` would, for a caller who has to wait for something else."""

    def detect(
        self, fragments: Sequence[Fragment], allow: tuple[str, ...] = (), least: float = 0.0
    ) -> list[list[Detection]]:
        """For each fragment, a reading of each of its passages, clean ones included.

        A passage under the score `least` has no spans, and its score may be a quick estimate.
        """


class Rewriter(Protocol):
    def rewrite(
        self,
        fragment: Fragment,
        detection: Detection,
        protect: Sequence[str] = (),
        allow: tuple[str, ...] = (),
    ) -> str | None:
        """The whole text reworded, "" to advise deleting it, or None."""


class Models(NamedTuple):
    detector: Detector
    rewriter: Callable[[], Rewriter]
    """Called at a finding, so that a clean change does not even import it."""
