"""Run the stages: extract, detect, decide, and only then rewrite."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import chain

from tactful.core.batching import THREADS, batches
from tactful.core.change import Change, Extraction, Fragment, RawFile, Skipped
from tactful.core.findings import Detection, Finding, Review
from tactful.core.fingerprints import Fingerprints
from tactful.core.ports import Models
from tactful.extract import jobs, skipping
from tactful.extract.messages import from_message
from tactful.policy.rules import Reading, Rules, gravity

MAX_REWRITES = 50
"""Only the worst findings get a rewrite, so that a flood of them cannot stall a run."""
_BATCH_CHARACTERS = 200_000
_REMEMBERED = 400_000

_Item = tuple[Fragment, RawFile | None]
_Found = tuple[Finding, RawFile | None]


@dataclass(frozen=True)
class Overrulings:
    label: bool = False
    dismissed: Collection[str] = ()


@dataclass
class _Tally:
    """What a run has read so far."""

    earlier: Collection[str]
    files: int = 0
    fragments: int = 0
    exemptions: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    remaining: set[str] = field(default_factory=set)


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

    def review(
        self,
        change: Change,
        overrulings: Overrulings = Overrulings(),
        earlier: Collection[str] = (),
    ) -> Review:
        """`earlier` has the fingerprints of an earlier run's findings."""
        tally = _Tally(earlier)
        found = list(self._findings(self._judged(change, tally)))
        found.sort(key=lambda item: gravity(item[0].detection, item[0].level), reverse=True)

        standing: list[_Found] = []
        overruled: list[Finding] = []
        for finding, file in found:
            if finding.fingerprint in overrulings.dismissed:
                overruled.append(replace(finding, overruled="dismissed"))
            elif overrulings.label:
                overruled.append(replace(finding, overruled="label"))
            else:
                standing.append((finding, file))
        findings = self._advised(standing[:MAX_REWRITES])
        findings += [finding for finding, _ in standing[MAX_REWRITES:]]
        return Review(
            "pass" if overrulings.label else self.rules.status(findings, tally.skipped),
            tuple(findings),
            tuple(overruled),
            tuple(sorted(tally.skipped, key=lambda item: item.path)),
            tally.files,
            tally.fragments,
            frozenset(tally.remaining),
            tally.exemptions,
        )

    def read(self, fragments: Sequence[Fragment]) -> list[list[Detection]]:
        """The detector's readings, with the adapter and allowed phrases of each one's path."""
        groups: defaultdict[Reading, list[Fragment]] = defaultdict(list)
        keys = [self.rules.settings(fragment.path).reading for fragment in fragments]
        for fragment, key in zip(fragments, keys, strict=True):
            groups[key].append(fragment)
        readings = {
            key: iter(self.models[key.adapter].detector.detect(group, key.allow, key.least))
            for key, group in groups.items()
        }
        return [next(readings[key]) for key in keys]

    def rewrite(self, fragment: Fragment, detection: Detection) -> str | None:
        policy, settings = self.rules.policy, self.rules.settings(fragment.path)
        text = self.rules.denied.substitute(fragment, settings.allow)
        if not self.rewrites or text is None:
            return None
        if text != fragment.text:
            fragment = replace(fragment, text=text)
            remaining = self.rules.assess(fragment, self.read([fragment])[0])
            if remaining is None or remaining[0].category == "denied":
                return text
            detection = remaining[0]
        rewriter = self.models[settings.adapter].rewriter()
        return rewriter.rewrite(fragment, detection, policy.protect, settings.reading.allow)

    def rewrite_each(self, found: Iterable[tuple[Fragment, Detection]]) -> list[str | None]:
        with ThreadPoolExecutor(THREADS) as threads:
            return list(threads.map(lambda pair: self.rewrite(*pair), found))

    def _advised(self, found: Sequence[_Found]) -> list[Finding]:
        rewrites = self.rewrite_each((finding.fragment, finding.detection) for finding, _ in found)
        advised, in_files = [], 0
        for (finding, file), rewrite in zip(found, rewrites, strict=True):
            in_files += file is not None
            edit = None
            if file and rewrite is not None and in_files <= self.edits:
                edit = jobs.edit(file, finding.fragment, rewrite)
            advised.append(replace(finding, rewrite=rewrite, edit=edit))
        return advised

    def _findings(self, items: Iterable[_Item]) -> Iterator[_Found]:
        """Words that were found harmless are not read again, wherever else they stand."""
        fingerprints = Fingerprints()
        harmless: set[int] = set()  # Of 64-bit hashes, as the texts would fill the memory.

        def key(fragment: Fragment) -> int:
            return hash((fragment.text, fragment.kind, self.rules.settings(fragment.path).reading))

        new = ((known, *item) for item in items if (known := key(item[0])) not in harmless)
        for batch in batches(new, lambda item: len(item[1].text), _BATCH_CHARACTERS):
            if len(harmless) > _REMEMBERED:
                harmless.clear()
            distinct = {known: fragment for known, fragment, _ in batch}
            readings = dict(zip(distinct, self.read(list(distinct.values())), strict=True))
            for known, fragment, file in batch:
                if self.rules.is_harmless(fragment, found := readings[known]):
                    harmless.add(known)
                elif assessed := self.rules.assess(fragment, found):
                    finding = Finding(fingerprints.of_next(fragment), fragment, *assessed)
                    yield finding, file if self.edits else None

    def _judged(self, change: Change, tally: _Tally) -> Iterator[_Item]:
        fingerprints = Fingerprints()
        for extraction, file in self._extractions(change):
            if isinstance(extraction, Skipped):
                tally.skipped.append(extraction)
                continue
            tally.files += file is not None
            tally.exemptions += extraction.exemptions
            for fragment in extraction.fragments:
                if tally.earlier and (name := fingerprints.of_next(fragment)) in tally.earlier:
                    tally.remaining.add(name)
                if self.rules.judges(fragment):
                    tally.fragments += 1
                    yield fragment, file

    def _extractions(self, change: Change) -> Iterator[tuple[Extraction | Skipped, RawFile | None]]:
        authored = [message for message in change.messages if message.kind != "review"]
        is_ignored = change.committed and authored and all(map(self.rules.ignores, authored))
        files = jobs.extractions([Skipped("*", "ignored author")] if is_ignored else change.files)
        self.models[self.rules.settings(None).adapter].detector.prepare()  # While workers parse.
        messages = (message for message in change.messages if not self.rules.ignores(message))
        return chain(files, ((from_message(message), None) for message in messages))
