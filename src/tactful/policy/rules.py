"""A policy applied: which text is judged, what level a detection gets, and the status."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple, get_args

from tactful.core.change import OWN_FILE, Fragment, Message, Skipped
from tactful.core.findings import LEVELS, Detection, Finding, Level, Status, Thresholds
from tactful.core.text import is_name, merge
from tactful.policy.denied import Denied
from tactful.policy.model import NO_ADAPTER, POLICY_FILES, Cap, Policy, Scores, Tuning

_CAPS: Sequence[Cap] = get_args(Cap)
_OWN_NAME = ("tactful",)
"""It stands in every workflow that runs us, and the model takes it for sarcasm."""


class Reading(NamedTuple):
    """The settings that the detector's answer depends on."""

    adapter: str | None
    allow: tuple[str, ...]
    least: float


@dataclass(frozen=True)
class Settings:
    """What is in force for one path."""

    thresholds: Thresholds
    caps: dict[str, Cap]
    """By category and by kind."""
    allow: tuple[str, ...] = ()
    adapter: str | None = None

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.adapter, (*_OWN_NAME, *self.allow), self.thresholds.note)

    def tuned(self, tuning: Tuning) -> "Settings":
        caps = dict([*self.caps.items(), *tuning.categories.items(), *tuning.kinds.items()])
        adapter = None if tuning.adapter == NO_ADAPTER else tuning.adapter or self.adapter
        return Settings(
            _thresholds(self.thresholds, tuning.thresholds),
            caps,
            self.allow + tuning.allow,
            adapter,
        )


class Rules:
    def __init__(self, policy: Policy, defaults: Thresholds, own_files: Sequence[str] = ()) -> None:
        self.policy = policy
        self.denied = Denied(policy.deny)
        self._own_files = own_files
        self._base = Settings(defaults, {"review": "warn"}).tuned(policy)
        self._excluded = _matcher(policy.exclude)
        self._overrides = [(_matcher(override.paths), override) for override in policy.overrides]
        self._by_path: dict[str | None, Settings] = {None: self._base}
        self._ignored = {author.casefold() for author in policy.ignore_authors}

    def settings(self, path: str | None) -> Settings:
        if path is not None and path not in self._by_path:
            self._by_path[path] = self._base
            for matches, override in self._overrides:
                if matches(path):
                    self._by_path[path] = self._by_path[path].tuned(override)
        return self._by_path[path]

    def reason_to_skip(self, path: str) -> str | None:
        if path in self._own_files or path.rpartition("/")[2] in POLICY_FILES:
            return OWN_FILE
        return "excluded by the policy" if self._excluded(path) else None

    def ignores(self, message: Message) -> bool:
        return any(author.casefold() in self._ignored for author in message.authors)

    def judges(self, fragment: Fragment) -> bool:
        return self.settings(fragment.path).caps.get(fragment.kind) != "off"

    def is_harmless(self, fragment: Fragment, readings: Sequence[Detection]) -> bool:
        """Whether there is nothing to assess, whatever the highest levels are."""
        settings = self.settings(fragment.path)
        return all(reading.score < settings.thresholds.note for reading in readings) and not (
            self.denied.detections(fragment, settings.allow)
        )

    def assess(
        self, fragment: Fragment, readings: Sequence[Detection]
    ) -> tuple[Detection, Level] | None:
        """The gravest detection that the policy keeps, with the spans of all that it keeps."""
        settings = self.settings(fragment.path)
        rated = [(reading, _level(fragment, reading, settings)) for reading in readings]
        rated += self.denied.detections(fragment, settings.allow)
        ceiling = _lowest(
            settings.caps.get(fragment.kind, "fail"), "warn" if fragment.bystander else "fail"
        )
        kept = [(found, level) for found, cap in rated if (level := _lowest(cap, ceiling)) != "off"]
        if not kept:
            return None
        worst, level = max(kept, key=lambda item: gravity(*item))
        spans = merge(fragment.text, (span for found, _ in kept for span in found.spans))
        return replace(worst, spans=tuple(spans)), level

    def status(self, findings: Sequence[Finding], skipped: Sequence[Skipped]) -> Status:
        warnings = [finding.fragment for finding in findings if finding.level == "warn"]
        counted = sum(fragment.kind != "review" for fragment in warnings)
        too_many = self.policy.fail_after is not None and counted >= self.policy.fail_after
        if too_many or any(finding.level == "fail" for finding in findings):
            return "fail"
        return "warn" if warnings or any(item.unread for item in skipped) else "pass"


def gravity(detection: Detection, level: Level) -> tuple[int, int, float]:
    return LEVELS.index(level), detection.severity, detection.score


def _level(fragment: Fragment, reading: Detection, settings: Settings) -> Cap:
    least = settings.thresholds
    if reading.score < least.note:
        return "off"
    lone_word = fragment.kind == "identifier" or is_name(fragment.text.strip(" \n.!?"))
    return _lowest(
        "fail"
        if reading.score >= least.fail
        else "warn"
        if reading.score >= least.warn
        else "note",
        LEVELS[reading.severity - 1],
        settings.caps.get(reading.category, "fail"),
        "warn" if lone_word else "fail",
    )


def _lowest(*caps: Cap) -> Cap:
    return min(caps, key=_CAPS.index)


def _thresholds(defaults: Thresholds, scores: Scores) -> Thresholds:
    """The given scores, with the defaults moved as far as it takes to keep the three in order."""
    given = [scores.note, scores.warn, scores.fail]
    merged = []
    for at, default in enumerate(asdict(defaults).values()):
        floor = max((score for score in given[: at + 1] if score is not None), default=0.0)
        ceiling = min((score for score in given[at:] if score is not None), default=1.0)
        merged.append(min(max(default, floor), ceiling))
    return Thresholds(*merged)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda _: False

    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file
