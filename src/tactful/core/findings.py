"""What the detector sees, what the policy makes of it, and the result of a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tactful.core.change import Fragment, Skipped
from tactful.core.text import Span

Category = Literal["insult", "discrimination", "threat", "profanity", "venting", "sarcasm"]
Intent = Literal["bug", "suggestion", "question", "explanation", "acknowledgement", "none"]
Level = Literal["note", "warn", "fail"]
Status = Literal["pass", "warn", "fail"]
Overruling = Literal["label", "dismissed"]

LEVELS: Sequence[Level] = get_args(Level)


@dataclass(frozen=True)
class Thresholds:
    """The least score for each level."""

    note: float
    warn: float
    fail: float


@dataclass(frozen=True)
class Detection:
    """The reading of one passage. `spans` index the whole fragment's text."""

    score: float
    spans: tuple[Span, ...]
    category: Category | Literal["denied"]
    """`denied` is a term from the policy's own list."""
    severity: int
    intent: Intent = "none"


@dataclass(frozen=True)
class Contribution:
    """What one word does to its passage's log-odds. Above zero, it makes it look more toxic."""

    span: Span
    word: str
    weight: float


@dataclass(frozen=True)
class Edit:
    """Whole lines of a file, and the lines to put in their place (without line ends)."""

    line: int
    end_line: int
    replacement: tuple[str, ...]


@dataclass(frozen=True)
class Finding:
    """A fragment that the policy wants looked at."""

    fingerprint: str
    fragment: Fragment
    detection: Detection
    level: Level
    rewrite: str | None = None
    """The whole text reworded. Empty means: delete it. None means: no rewrite passed the checks."""
    edit: Edit | None = None
    """The rewrite as a change to the file, if the file's code provably stays the same."""
    overruled: Overruling | None = None


@dataclass(frozen=True)
class Review:
    """The result of a run."""

    status: Status
    findings: tuple[Finding, ...]
    """Those that stand, worst first."""
    overruled: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    files: int = 0
    fragments: int = 0
    remaining: frozenset[str] = frozenset()
    """The fingerprints of earlier findings whose words are still there, judged or not."""
    exemptions: int = 0
    """How many ignore directives the change adds."""

    def count(self, level: Level) -> int:
        return sum(finding.level == level for finding in self.findings)
