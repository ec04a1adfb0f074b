"""From a changed file to the fragments that the change adds."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, islice

from tactful.core.change import Excerpt, Extraction, FileChange, Fragment, Kind, Skipped
from tactful.core.text import Span, has_words
from tactful.extract import directives, hunks, markers, parsing, skipping
from tactful.extract.languages import Language, language_of
from tactful.extract.region import Region
from tactful.extract.wordlists import listed_words

MAX_FRAGMENTS = 100_000


def from_file(file: FileChange) -> Extraction | Skipped:
    opening = next((excerpt.text for excerpt in file.excerpts if excerpt.first_line == 1), "")
    content = "\n".join(excerpt.text for excerpt in file.excerpts)
    if reason := skipping.reason_for_content(file, opening, content):
        return Skipped(file.path, reason)
    language = language_of(file.path, content)
    if language is None:
        return Skipped(file.path, skipping.UNKNOWN_TYPE)
    fragments: list[Fragment] = []
    exemptions = 0
    defined: set[str] = set()
    for excerpt in file.excerpts:
        cutter = _Cutter(file, excerpt, language)
        exemptions += cutter.exemptions
        fragments += islice(cutter.fragments(defined), MAX_FRAGMENTS + 1)
        if len(fragments) > MAX_FRAGMENTS:
            return Skipped(file.path, f"more than {MAX_FRAGMENTS:,} fragments", unread=True)
    return Extraction(fragments, exemptions)


class _Cutter:
    """Cuts one excerpt."""

    def __init__(self, file: FileChange, excerpt: Excerpt, language: Language) -> None:
        prefix, suffix = ("", "") if file.whole else hunks.completion(language, excerpt.text)
        text = prefix + excerpt.text + suffix
        self._file = file
        self._own = len(prefix), len(text) - len(suffix)
        self._first_line = excerpt.first_line
        lengths = [len(line) + 1 for line in excerpt.text.split("\n")[:-1]]
        self._line_starts = list(accumulate(lengths, initial=len(prefix)))
        # Where a lone CR is the usual line end, parsers must see it as one, though git does not.
        self._text = text.replace("\r", "\n") if text.count("\r") > 2 * text.count("\n") else text
        self._regions = [
            region
            for region in parsing.regions(language, self._text)
            if region.role != "import" and not (region.start == 0 and text.startswith("#!/"))
        ]
        reaches = self._directives()
        self._exempt = {line + step for line, reach in reaches.items() for step in range(reach)}
        self.exemptions = sum(map(self._is_added, reaches))

    def fragments(self, defined: set[str]) -> Iterator[Fragment]:
        """`defined` has the names of earlier excerpts, and gains those of this one."""
        for region, lines in self._blocks(self._judged(defined)):
            for run in self._wanted(lines):
                if fragment := self._fragment(region, run):
                    yield fragment

    def _directives(self) -> dict[int, int]:
        if not directives.has_directive(self._text):
            return {}
        last = {
            self._line(start): (start - self._place(start)[1], end)
            for region in self._regions
            if region.role != "string"
            for start, end in markers.wording(self._text, region)
            if directives.has_directive(self._text[start:end])
        }
        return {line: directives.reach(self._text[a:b]) for line, (a, b) in last.items()}

    def _judged(self, defined: set[str]) -> Iterator[Region]:
        data = listed_words(self._text, self._regions)
        takes_all = self._file.added is None and not self._exempt
        for region in self._regions:
            if region.role == "identifier":
                if (name := self._text[region.start : region.end]) in defined:
                    continue
                defined.add(name)
            if (takes_all or self._is_touched(region)) and region not in data:
                yield region

    def _is_touched(self, region: Region) -> bool:
        """Whether the change adds to it, and it is not exempt."""
        text = self._text[region.start : region.end]
        first, last = self._line(region.start), self._line(region.start + len(text.rstrip()))
        if (first in self._exempt or last in self._exempt) and not directives.has_directive(text):
            return False
        return self._file.added is None or not self._file.added.isdisjoint(range(first, last + 1))

    def _blocks(self, regions: Iterable[Region]) -> list[tuple[Region, list[Span]]]:
        """Each region with its lines. One-line comments that stand in a column form one block."""
        blocks: list[tuple[Region, list[Span]]] = []
        expected, (low, high) = None, self._own
        for region in regions:
            lines = markers.wording(self._text, region)
            if region.start < low or high < region.end:  # It reaches into a hunk's completion.
                lines = [(max(a, low), min(b, high)) for a, b in lines if low <= b and a <= high]
            joins = region.role == "comment" and len(lines) == 1
            line, column = place = self._place(region.start) if joins else (0, 0)
            if place == expected and not self._text[region.start - column : region.start].strip():
                blocks[-1][1].extend(lines)
            else:
                blocks.append((region, lines))
            expected = (line + 1, column) if joins else None
        return blocks

    def _wanted(self, lines: list[Span]) -> list[list[Span]]:
        """The runs of lines that the change adds, and that are not exempt."""
        if self._file.added is None and not self._exempt:
            return [lines]
        samples = self._old_samples(lines)

        def is_wanted(span: Span) -> bool:
            line = self._line(span[0])
            return self._is_added(line) and line not in self._exempt and line not in samples

        return [list(run) for wanted, run in groupby(lines, is_wanted) if wanted]

    def _fragment(self, region: Region, lines: list[Span]) -> Fragment | None:
        if len(lines) > 1:
            filled = [index for index, (start, end) in enumerate(lines) if start < end]
            lines = lines[filled[0] : filled[-1] + 1] if filled else []
        text = "\n".join([self._text[start:end] for start, end in lines])
        if not has_words(text):
            return None
        starts = tuple([self._place(start) for start, _ in lines])
        assert region.role != "import"
        kind: Kind = "comment" if region.role == "docstring" else region.role
        return Fragment(text, kind, self._file.path, starts, region.symbol)

    def _old_samples(self, lines: list[Span]) -> set[int]:
        """The lines of code samples whose fences are not added, and so would not be seen."""
        fences = [
            self._line(start) for start, end in lines if self._text.startswith("```", start, end)
        ]
        pairs = zip(fences[::2], fences[1::2], strict=False)
        return {
            line
            for first, last in pairs
            if not self._is_added(first)
            for line in range(first, last + 1)
        }

    def _is_added(self, line: int) -> bool:
        return self._file.added is None or line in self._file.added

    def _line(self, offset: int) -> int:
        return self._first_line + bisect_right(self._line_starts, offset, 1) - 1

    def _place(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        index = bisect_right(self._line_starts, offset, 1) - 1
        return self._first_line + index, offset - self._line_starts[index]
