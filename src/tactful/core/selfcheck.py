"""What an adapter changes, as measured on the probes."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Shift:
    """How many of one group of probes are flagged without the adapter, and with it."""

    facet: str
    """`category`, `clean`, `kind` or `language`."""
    name: str
    probes: int
    before: int
    after: int
    move: float
    """The mean change in log-odds."""
    trend: str | None
    """`stricter`, `laxer`, or None if the change is too small to call."""


@dataclass(frozen=True)
class Flip:
    text: str
    group: str
    before: float
    after: float


@dataclass(frozen=True)
class SelfCheck:
    probes: int
    shifts: list[Shift]
    directions: dict[str, float]
    """By category, how far its probes moved along the line from harmless (0) to typical (1)."""
    words: dict[str, float]
    """The words whose log-odds of being marked moved most, and by how much."""
    forgotten: list[Flip]
    newly_found: list[Flip]
    false_alarms: list[Flip]
    risks: list[str]

    def summary(self) -> dict[str, Any]:
        """What an adapter's manifest keeps. It quotes no probe."""
        trends = [asdict(shift) for shift in self.shifts if shift.trend]
        flips = {
            name: len(getattr(self, name)) for name in ("forgotten", "newly_found", "false_alarms")
        }
        return {"probes": self.probes, "trends": trends, **flips, "risks": self.risks}
