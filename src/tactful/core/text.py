"""Spans, sentences and the words of a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

Span = tuple[int, int]
"""Half-open character offsets."""

HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_LETTERS = re.compile(rf"[^\W\d_].?[^\W\d_]|[{HAN}]")
_NAME = re.compile(r"[$@]{0,2}\w[\w$-]*[?!]?")
_NAME_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")
_EDGE = "(?:(?<![a-zA-Z])|(?![a-zA-Z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
_SENTENCE_BREAK = re.compile(
    r"""
      (?<=[.!?]) (?<!e\.g\.) (?<!i\.e\.) (?<!\bvs\.) \s+
    | (?<=[.!?]["')]) \s+
    | (?<=[。！？；]) (?![。！？；”」）]) \s*
    | (?<=\S) [ \t]* \n (?: [ \t]*\n\s* | [ \t]* (?=[-*+]\s | \d+[.)]\s | [A-Z][a-z]+\s | @\w) )
    """,
    re.VERBOSE,
)


class Splice(NamedTuple):
    """A stretch of a text, and the words to put in its place."""

    start: int
    end: int
    words: str


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def has_words(text: str) -> bool:
    return _LETTERS.search(text) is not None


def count_han(text: str) -> int:
    return len(_HAN.findall(text))


def is_name(text: str) -> bool:
    """Whether the text is one word or identifier. A Chinese sentence is not."""
    return _NAME.fullmatch(text) is not None and not has_han(text)


def name_words(name: str) -> list[Span]:
    """Where the words of a snake_case, camelCase or kebab-case name are."""
    return [match.span() for match in _NAME_WORD.finditer(name)]


def phrase_pattern(*phrases: str, numbered: bool = False) -> str:
    """A pattern for phrases as whole words: in any case, across a line break, or inside a name.

    The longest wins. With `numbered`, the one that matches names a group: `_0` for the first.
    """
    by_initial = defaultdict(list)  # Of thousands, only a few are then tried at each word.
    for at, phrase in sorted(enumerate(phrases), key=lambda item: -len(item[1])):
        if words := phrase.split():
            rest = r"[\s_-]*".join(map(re.escape, [words[0][1:], *words[1:]]))
            rest = re.sub("['’]", "['’]", rest)
            by_initial[words[0][0].lower()[0]].append(rest + f"(?P<_{at}>)" * numbered)
    body = "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in by_initial.items())
    initials = re.escape("".join(by_initial))
    return f"(?i:(?=[{initials}])){_EDGE}(?i:{body}){_EDGE}" if body else "(?!)"


def trim(text: str, span: Span, characters: str | None = None) -> Span:
    """The span without the white space, or the given characters, at its ends."""
    part = text[span[0] : span[1]]
    start = span[1] - len(part.lstrip(characters))
    return start, start + len(part.strip(characters))


def sentences(text: str) -> list[Span]:
    cuts = [0, *(at for match in _SENTENCE_BREAK.finditer(text) for at in match.span()), len(text)]
    found = (trim(text, span) for span in zip(cuts[::2], cuts[1::2], strict=True))
    return [(start, end) for start, end in found if start < end]


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def within(spans: Iterable[Span], window: Span) -> list[Span]:
    """The parts of the spans inside a window, counted from its start."""
    low, high = window
    return [(max(a, low) - low, min(b, high) - low) for a, b in spans if a < high and low < b]


def merge(text: str, spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and join those that overlap or have only white space between them."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def split_at(text: str, spans: Iterable[Span]) -> list[str]:
    """Cut a text at sorted, separate spans. The odd items are the spans' own text."""
    cuts = [0, *(at for span in spans for at in span), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def shared_opening(old: Sequence[str], new: Sequence[str]) -> int:
    """How many lines two texts have in common at their start."""
    return sum(takewhile(bool, map(eq, old, new)))
