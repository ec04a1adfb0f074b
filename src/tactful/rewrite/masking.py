"""Choose the sentences to rewrite, and hide from the model what it must not change."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tactful.core import verbatim
from tactful.core.findings import Intent
from tactful.core.text import (
    HAN,
    Span,
    merge,
    overlaps,
    phrase_pattern,
    sentences,
    split_at,
    trim,
    within,
)

SLOT = re.compile(r"X([0-9]+)")

_ALWAYS = re.compile(
    "|".join(
        [
            verbatim.CODE_SPAN,
            verbatim.URL,
            verbatim.EMAIL,
            verbatim.MENTION,
            verbatim.PATH,
            verbatim.PLACEHOLDER,
            verbatim.ESCAPE,
            r"\b(?:TODO|FIXME|XXX|HACK|NOTE)\b(?:\(\w+\))?",
            r"(?a:(?<![\w*$@!])[#!v]?\d+(?:[.,:]\d+)*(?![\w*]))",
            r"(?a:\b(?:\d+(?:ms|s|px|[kKMG]i?B)|[a-z]{2,}(?:[A-Z][a-z]{2,}|_[a-z]{2,})\w*)\b)",
            r"X\d+",
        ]
    )
)
# Marked text may hold these shapes as disguise or shouting (sh1t, WTF), so there they stay visible.
_OUTSIDE_SPANS = re.compile(
    r"""(?a:
      (?<![\w.]) \w+ (?: (?:\.|::|->)[a-zA-Z_]\w+ )+ (?:\(\))?  # a.b, a::b
    | \b \w+ \(\)                                               # call()
    | \b (?=\w*(?:[_\d]|[a-zA-Z][A-Z])) \w+                     # snake_case, camelCase, API, utf8
    | (?<=[a-z,;]\s) [A-Z][a-z]+ \b                             # a name in mid-sentence
    | (?<!\S) --?[a-z][\w-]*                                    # --flag
    | [{}<>\\`~^|]+ | (?![\u3000-\u9fff\uff00-\uffef])[^\x00-\x7f\s]  # not in T5's vocabulary
    )""",
    re.VERBOSE,
)


_LATIN_WORD = re.compile(r"[a-zA-Z0-9_]+")
_CLAUSE_BREAK = re.compile(r"(?<=[,;:])\s+|\s+(?=--? )|(?<=[，；：])|(?<=\S)\n")
_UNIT = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
_LONG = 28
"""In words, or pairs of Chinese characters. The models copy less well past this."""
_CONTEXT = 12
"""The least number of characters that a narrowed passage has on each side of its spans."""


@dataclass(frozen=True)
class Passage:
    """What is reworded at one time."""

    text: str
    spans: tuple[Span, ...]
    intent: Intent = "none"
    protect: tuple[str, ...] = ()


@dataclass(frozen=True)
class Masked:
    """A passage with X0, X1… in place of `items`, and its spans moved to match."""

    text: str
    spans: tuple[Span, ...]
    items: tuple[str, ...]

    def restore(self, candidate: str) -> str | None:
        """Put the items back. None if the candidate lost, repeated or invented one."""
        if sorted(int(slot) for slot in SLOT.findall(candidate)) != list(range(len(self.items))):
            return None
        return SLOT.sub(lambda slot: self.items[int(slot[1])], candidate)


def passages(text: str, spans: Sequence[Span]) -> list[Span]:
    """The sentences that hold a span. Those that one span joins form one passage."""
    found: list[Span] = []
    for start, end in sentences(text):
        if found and any(a < found[-1][1] and start < b for a, b in spans):
            found[-1] = (found[-1][0], end)
        elif overlaps((start, end), spans):
            found.append((start, end))
    return found


def windows(text: str, spans: Sequence[Span]) -> list[Span]:
    """The passages, with a long one narrowed to the clauses from its first span to its last."""
    found = []
    for start, end in passages(text, spans):
        if len(_UNIT.findall(text, start, end)) > _LONG:
            inside = within(spans, (start, end))
            first, last = start + inside[0][0], start + inside[-1][1]
            breaks = [found.span() for found in _CLAUSE_BREAK.finditer(text, start, end)]
            start = max((b for _, b in breaks if b <= first - _CONTEXT), default=start)
            end = min((a for a, _ in breaks if a >= last + _CONTEXT), default=end)
        found.append((start, end))
    return found


def _untouchable(text: str, protect: Sequence[str]) -> list[Span]:
    terms = re.finditer(f"(?=({phrase_pattern(*protect)}))", text)  # They may overlap.
    return [match.span() for match in _ALWAYS.finditer(text)] + [term.span(1) for term in terms]


def protected(text: str, protect: Sequence[str]) -> list[str]:
    """The items that every rewrite of this text must keep, in this order."""
    return [text[start:end] for start, end in sorted(_untouchable(text, protect))]


def locked(passage: Passage) -> list[Span]:
    """What a model that edits in place may not touch: every unmarked Latin word too."""
    text, spans = passage.text, passage.spans
    words = (m.span() for m in _LATIN_WORD.finditer(text) if not overlaps(m.span(), spans))
    return merge(text, [*_hidden(text, spans, passage.protect), *words])


def _hidden(text: str, spans: Sequence[Span], protect: Sequence[str]) -> list[Span]:
    shapes = (m.span() for m in _OUTSIDE_SPANS.finditer(text) if not overlaps(m.span(), spans))
    return merge(text, [*_untouchable(text, protect), *shapes])


def mask(text: str, spans: Sequence[Span], protect: Sequence[str] = ()) -> Masked:
    parts = split_at(text, _hidden(text, spans, protect))
    masked = ""
    moved: list[Span] = []
    at = 0
    for index, part in enumerate(parts):
        if index % 2:
            masked += f"X{index // 2}"
        else:
            inside = within(spans, (at, at + len(part)))
            moved += [(start + len(masked), end + len(masked)) for start, end in inside]
            masked += part
        at += len(part)
    trimmed = (trim(masked, span) for span in moved)
    return Masked(masked, tuple((a, b) for a, b in trimmed if a < b), tuple(parts[1::2]))
