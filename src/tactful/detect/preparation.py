"""Turn a fragment into the passages that the model reads. Training uses the same passages."""

from collections.abc import Sequence
from dataclasses import dataclass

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
from tactful.inference.classifier import Context

PASSAGE_LETTERS = 240
"""Sentences are read together up to this length. A Chinese character counts as three."""


@dataclass(frozen=True)
class Passage:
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


def context_of(kind: str) -> Context:
    return {"review": Context.REMARK, "identifier": Context.NAME}.get(kind, Context.SOURCE)


def passages(text: str, kind: str, allow: tuple[str, ...] = ()) -> list[Passage]:
    visible = blank(text, kind, allow)
    if not has_words(visible):
        return []
    context = context_of(kind)
    if kind == "identifier":
        return [_spell_out(visible, context)]
    plain = disguises.plain_letters(visible)
    if is_name(plain.strip()) and not disguises.gaps(plain):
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
    text = " ".join("".join(letter.lower()[0] for letter in name[a:b]) for a, b in words)
    return Passage(text, context, [at for start, end in words for at in range(start, end + 1)][:-1])


def _pack(text: str) -> list[Span]:
    packed: list[Span] = []
    room = 0
    for start, end in sentences(text):
        sentence = text[start:end]
        size = len(sentence) - sentence.count("  ") * 2 + 2 * count_han(sentence)
        if size <= room:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
            room = PASSAGE_LETTERS
        room -= size
    return packed
