"""A review for a terminal or a job's log. No line starts with scanned text."""

from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from tactful.core.findings import Contribution, Finding, Review
from tactful.report.escaping import printable
from tactful.report.phrases import Phrases
from tactful.report.quoting import quote

_COLOURS = {"pass": "1;32", "note": "1;36", "warn": "1;33", "fail": "1;31"}
_BOLD, _DIM, _RED, _GREEN, _UNDERLINE = "1", "2", "31", "32", "4"
_MAX_SKIPPED = 10
_BAR = 12


def render(review: Review, phrases: Phrases, colour: bool) -> str:
    return "".join(f"{line}\n" for line in _Screen(phrases, colour).review(review))


def render_edit(
    finding: Finding, old: Sequence[str], new: Sequence[str], phrases: Phrases, colour: bool
) -> str:
    """A finding, and the lines that its rewrite would change. Without `old` there is no edit."""
    screen = _Screen(phrases, colour)
    lines = [
        *screen.finding(finding),
        *(screen.paint(f"  - {line}", _RED) for line in old),
        *(screen.paint(f"  + {line}", _GREEN) for line in new),
        *([] if old else [screen.paint(f"  {phrases.say('fix_by_hand')}", _DIM)]),
    ]
    return "".join(f"{line}\n" for line in lines)


def render_words(words: Sequence[Contribution], phrases: Phrases) -> str:
    """A line for each word, with a bar to the right for more toxic and to the left for less."""
    unit = max([1.0, *(abs(word.weight) for word in words)]) / _BAR
    lines = [
        f"  {word.weight:+6.2f} {'░' * round(-word.weight / unit):>{_BAR}}|"
        f"{'█' * round(word.weight / unit):<{_BAR}} {printable(word.word)}\n"
        for word in words
    ]
    return f"{phrases.say('explanation')}\n{''.join(lines)}\n"


class _Screen:
    def __init__(self, phrases: Phrases, colour: bool) -> None:
        self._phrases = phrases
        self._colour = colour

    def review(self, review: Review) -> Iterator[str]:
        phrases = self._phrases
        for finding in review.findings:
            yield from self.finding(finding)
            yield ""
        unread = [item for item in review.skipped if item.unread]
        skipped = [item for item in review.skipped if not item.unread]
        for title, items, shown in [
            (phrases.count("skipped", len(skipped)), skipped, _MAX_SKIPPED),
            (phrases.say("unread"), unread, len(unread)),
        ]:
            if items:
                yield title
                for item in items[:shown]:
                    yield self.paint(
                        f"  - {item.path}: {phrases.say('skip_reason', item.reason)}", _DIM
                    )
                if len(items) > shown:
                    yield self.paint(f"  - {phrases.count('more', len(items) - shown)}", _DIM)
                yield ""
        if review.findings:
            yield self.paint(phrases.say("overrule"), _DIM)
        if review.overruled:
            yield phrases.count("overruled", len(review.overruled))
        status = self.paint(review.status.upper(), _COLOURS[review.status])
        yield f"{status} {phrases.verdict(review)}"
        yield self.paint(phrases.summary(review), _DIM)

    def finding(self, finding: Finding) -> Iterator[str]:
        phrases, fragment, shown = self._phrases, finding.fragment, quote(finding)
        colour = _COLOURS[finding.level]
        place = f"{fragment.path}:{shown.line}" if fragment.path else phrases.place(fragment)
        details = [phrases.say("category", finding.detection.category), phrases.confidence(finding)]
        if fragment.symbol:
            details.insert(0, f"{phrases.say('in_symbol')} {fragment.symbol}")
        heading = [(finding.level, colour), (place, _BOLD), (" · ".join(details), _DIM)]
        yield " ".join(self.paint(text, style) for text, style in heading)
        if self._colour:
            styles = ["0", f"{colour};{_UNDERLINE}"]
            yield "  | " + "".join(
                self.paint(part, styles[at % 2]) for at, part in enumerate(shown.parts)
            )
        else:
            yield f"  | {printable(shown.text)}"
            marks = (" ^"[at % 2] * _width(printable(part)) for at, part in enumerate(shown.parts))
            yield f"  | {''.join(marks).rstrip()}"
        yield f"  {phrases.reason(finding)}"
        rewrite = f" {self.paint(shown.rewrite, _GREEN)}" if shown.rewrite else ""
        yield f"  {phrases.advice(finding, shown.rewrite)}{rewrite}"

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if self._colour else printable(text)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
