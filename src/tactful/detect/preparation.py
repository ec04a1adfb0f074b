"""Turn a fragment into the passages that the model reads. Training uses the same passages."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tactful.core.blanking import blank
from tactful.core.text import (
    Span,
    count_han,
    has_words,
    is_name,
    name_words,
    sentences,
    within,
)
from tactful.detect import disguises
from tactful.inference.context import Context

PASSAGE_LETTERS = 240
"""Sentences are read together up to this length. A Chinese character counts as three."""
_LONGEST = 4000
_PIECE = re.compile(rf"(?s)\S.{{0,{_LONGEST}}}(?<!\s)(?!\S)|\S{{1,{_LONGEST}}}")
"""A sentence with no end, such as a line of data, is cut at a space where it has one."""
_CONTEXTS = {"review": Context.REMARK, "identifier": Context.NAME}


class Passage(NamedTuple):
    text: str
    context: Context
    origins: Sequence[int]
    """For each character, its offset in the fragment."""

    def to_fragment(self, span: Span) -> Span:
        return self.origins[span[0]], self.origins[span[1] - 1] + 1

    def from_fragment(self, spans: Sequence[Span]) -> list[Span]:
        if isinstance(self.origins, range):
            return within(spans, (self.origins.start, self.origins.stop))
        return [
            (at, at + 1)
            for at, origin in enumerate(self.origins)
            if within(spans, (origin, origin + 1))
        ]


def passages(text: str, kind: str, allow: tuple[str, ...] = ()) -> list[Passage]:
    visible = blank(text, kind, allow)
    if not has_words(visible):
        return []
    context = _CONTEXTS.get(kind, Context.SOURCE)
    if kind == "identifier" and len(text) <= _LONGEST:
        return [_spell_out(visible, context)]
    plain = disguises.plain_letters(visible)
    if len(text) <= _LONGEST and is_name(plain.strip()) and not disguises.gaps(plain):
        return [_spell_out(visible, Context.NAME if len(name_words(visible)) > 1 else context)]
    return [_joined(plain[a:b], context, a) for a, b in _pack(plain) if has_words(plain[a:b])]


def _joined(text: str, context: Context, start: int) -> Passage:
    if not (gaps := disguises.gaps(text)):
        return Passage(text, context, range(start, start + len(text)))
    kept = [at for at in range(len(text)) if at not in gaps]
    letters = disguises.plain_letters("".join(text[at] for at in kept))
    return Passage(letters, context, [start + at for at in kept])


def _spell_out(name: str, context: Context) -> Passage:
    words = name_words(name := disguises.latin_letters(name))
    text = " ".join([name[start:end] for start, end in words])
    text = text.lower() if text.isascii() else "".join(letter.lower()[0] for letter in text)
    return Passage(text, context, [at for start, end in words for at in range(start, end + 1)][:-1])


def _pack(text: str) -> list[Span]:
    packed: list[Span] = []
    room = 0
    for start, end in _sentences(text):
        sentence = text[start:end]
        size = len(sentence) - sentence.count("  ") * 2 + 2 * count_han(sentence)
        if packed and size <= room and end - packed[-1][0] <= _LONGEST:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
            room = PASSAGE_LETTERS
        room -= size
    return packed


def _sentences(text: str) -> Iterator[Span]:
    for start, end in sentences(text):
        if end - start <= _LONGEST:
            yield start, end
        else:
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end))
