"""Run the stages: extract, detect, decide, and only then rewrite."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tactful.core.change import Change, FileChange, Fragment, Skipped
from tactful.core.findings import Detection, Finding, Review
from tactful.core.ports import Models
from tactful.extract import editing, skipping
from tactful.extract.fragments import Extraction, from_file, from_message
from tactful.policy import denied
from tactful.policy.rules import Rules, gravity

MAX_REWRITES = 50
"""Only the worst findings get a rewrite, so that a flood of them cannot stall a run."""
_BATCH = 1500


@dataclass(frozen=True)
class Overrulings:
    label: bool = False
    dismissed: Collection[str] = ()


class _Item(NamedTuple):
    fingerprint: str
    fragment: Fragment
    file: FileChange | None


@dataclass
class _Tally:
    """What a run has read so far."""

    files: int = 0
    fragments: int = 0
    exemptions: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    seen: Counter[str] = field(default_factory=Counter)
    fingerprints: set[str] = field(default_factory=set)

    def fingerprint(self, fragment: Fragment) -> str:
        """Made of the words and their file, not of lines or commits, so it survives a rebase."""
        identity = _digest(f"{fragment.kind}\0{fragment.path}\0{' '.join(fragment.text.split())}")
        self.seen[identity] += 1
        fingerprint = _digest(f"{identity}{self.seen[identity]}")
        self.fingerprints.add(fingerprint)
        return fingerprint


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


@dataclass(frozen=True)
class Pipeline:
    models: Mapping[str | None, Models]
    """By the policy's name for an adapter. None is for the models as they ship."""
    rules: Rules
    rewrites: bool = True
    edits: int = 0
    """How many of the gravest findings in files get an edit. Each costs parsing the file again."""

    def screen(self, path: str) -> str | None:
        return self.rules.reason_to_skip(path) or skipping.reason_for_path(path)

    def review(self, change: Change, overrulings: Overrulings = Overrulings()) -> Review:
        tally = _Tally()
        found: list[tuple[Finding, FileChange | None]] = []
        for batch in self._batches(change, tally):
            tally.fragments += len(batch)
            readings = self.read([item.fragment for item in batch])
            for (fingerprint, fragment, file), reading in zip(batch, readings, strict=True):
                if assessed := self.rules.assess(fragment, reading):
                    found.append((Finding(fingerprint, fragment, *assessed), file))
        found.sort(key=lambda item: gravity(item[0].detection, item[0].level), reverse=True)

        standing: list[Finding] = []
        overruled: list[Finding] = []
        in_files = 0
        for finding, file in found:
            if finding.fingerprint in overrulings.dismissed:
                overruled.append(replace(finding, overruled="dismissed"))
            elif overrulings.label:
                overruled.append(replace(finding, overruled="label"))
            elif len(standing) < MAX_REWRITES:
                in_files += file is not None
                standing.append(self._advised(finding, file if in_files <= self.edits else None))
            else:
                standing.append(finding)
        return Review(
            "pass" if overrulings.label else self.rules.status(standing, tally.skipped),
            tuple(standing),
            tuple(overruled),
            tuple(tally.skipped),
            tally.files,
            tally.fragments,
            frozenset(tally.fingerprints),
            tally.exemptions,
        )

    def read(self, fragments: Sequence[Fragment]) -> list[list[Detection]]:
        """The detector's readings, with the adapter and allowed phrases of each one's path."""
        groups: defaultdict[tuple[str | None, tuple[str, ...], float], list[Fragment]] = (
            defaultdict(list)
        )
        settings = (self.rules.settings(fragment.path) for fragment in fragments)
        keys = [(found.adapter, found.allow, found.thresholds.note) for found in settings]
        for fragment, key in zip(fragments, keys, strict=True):
            groups[key].append(fragment)
        readings = {
            key: iter(self.models[key[0]].detector.detect(group, *key[1:]))
            for key, group in groups.items()
        }
        return [next(readings[key]) for key in keys]

    def rewrite(self, fragment: Fragment, detection: Detection) -> str | None:
        policy, settings = self.rules.policy, self.rules.settings(fragment.path)
        text = denied.substitute(fragment, policy.deny, settings.allow)
        if not self.rewrites or text is None:
            return None
        if text != fragment.text:
            fragment = replace(fragment, text=text)
            remaining = self.rules.assess(fragment, self.read([fragment])[0])
            if remaining is None or remaining[0].category == "denied":
                return text
            detection = remaining[0]
        rewriter = self.models[settings.adapter].rewriter
        return rewriter.rewrite(fragment, detection, policy.protect, settings.allow)

    def _advised(self, finding: Finding, file: FileChange | None) -> Finding:
        rewrite = self.rewrite(finding.fragment, finding.detection)
        edit = (
            editing.propose(file, finding.fragment, rewrite)
            if file and rewrite is not None
            else None
        )
        return replace(finding, rewrite=rewrite, edit=edit)

    def _batches(self, change: Change, tally: _Tally) -> Iterator[list[_Item]]:
        batch: list[_Item] = []
        for extraction, file in self._extractions(change, tally):
            tally.exemptions += extraction.exemptions
            items = (
                _Item(tally.fingerprint(fragment), fragment, file)
                for fragment in extraction.fragments
            )
            batch += [item for item in items if self.rules.judges(item.fragment)]
            if len(batch) >= _BATCH:
                yield batch
                batch = []
        yield batch

    def _extractions(
        self, change: Change, tally: _Tally
    ) -> Iterator[tuple[Extraction, FileChange | None]]:
        authored = [message for message in change.messages if message.kind != "review"]
        if change.committed and authored and all(map(self.rules.ignores, authored)):
            tally.skipped.append(Skipped("*", "ignored author"))
        else:
            for file in change.files:
                extraction = file if isinstance(file, Skipped) else from_file(file)
                if isinstance(extraction, Skipped):
                    tally.skipped.append(extraction)
                elif isinstance(file, FileChange):
                    tally.files += 1
                    yield extraction, file
        for message in change.messages:
            if not self.rules.ignores(message):
                yield from_message(message), None
