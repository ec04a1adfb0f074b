"""Turn rewritten texts into the sentence pairs that the sanitizer sees in use."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple, cast

from tactful.core.findings import Intent
from tactful.core.text import HAN, Span, has_han, merge, split_at, within
from tactful.rewrite.masking import Masked, mask, passages
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources

_WORD = re.compile(r"[\w*']+")
_MARKABLE = re.compile(rf"\b[a-z]{{4,}}\b|[{HAN}]{{2}}")


class Pair(NamedTuple):
    source: str
    spans: list[Span]
    target: str
    intent: Intent


def sentence_pairs(rows: Iterable[Row]) -> Iterator[Pair]:
    """From the rows whose rewrite changes only marked sentences."""
    for row in rows:
        if row.rewrite is None or not row.spans or row.kind == "identifier":
            continue
        windows = merge(row.text, passages(row.text, row.spans))
        parts = split_at(row.text, windows)
        untouched = [r"\s+".join(map(re.escape, part.split())) for part in parts[::2]]
        if match := re.fullmatch("(.*?)".join(untouched), row.rewrite.strip(), re.DOTALL):
            intent = cast(Intent, row.intent or "explanation")
            for window, source, target in zip(windows, parts[1::2], match.groups(), strict=True):
                yield Pair(source, within(row.spans, window), target.strip(), intent)


def of_split(sources: Sources, split: str, *, chinese: bool) -> list[Row]:
    """Every row of a language, with a rewrite or without."""
    rows = sources.ours(split)
    if split == "train":
        rows = sources.trainable(rows + sources.toxicr("train"))
    return [row for row in rows if has_han(row.text) == chinese]


def unchanged(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[Row]:
    """Clean sentences with a word marked, as in a false alarm. They must come back as they are."""
    clean = [row for row in rows if row.toxic == 0 and row.kind != "identifier"]
    for row in rng.sample(clean, min(count, len(clean))):
        if words := list(_MARKABLE.finditer(row.text)):
            yield replace(row, spans=[rng.choice(words).span()], rewrite=row.text)


def masked(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """As the English model sees them. A pair whose target loses a masked item is dropped."""
    for pair in pairs:
        source = mask(pair.source, pair.spans)
        if source.spans and (target := _mask_target(source, pair.target)) is not None:
            yield Pair(source.text, list(source.spans), target, pair.intent)


def _mask_target(masked: Masked, target: str) -> str | None:
    for index, item in sorted(enumerate(masked.items), key=lambda pair: -len(pair[1])):
        before = r"(?<![\w\0])" if item[0].isalnum() else ""
        after = r"(?!\w)" if item[-1].isalnum() else ""
        target = re.sub(before + re.escape(item) + after, f"\0X{index}", target, count=1)
    target = target.replace("\0", "")
    return target if masked.restore(target) is not None else None


def from_paradetox(rows: Iterable[Row]) -> Iterator[Row]:
    """ParaDetox rows with one or two small edits. The words that were edited become the spans."""
    for row in rows:
        text, rewrite = _detokenize(row.text), _detokenize(row.rewrite or "").lower()
        words = list(_WORD.finditer(text))
        matcher = SequenceMatcher(None, [word[0] for word in words], _WORD.findall(rewrite))
        edits = [edit[1:] for edit in matcher.get_opcodes() if edit[0] != "equal"]
        if not 0 < len(edits) < 3 or any(not 0 < b - a < 5 or d - c > 3 for a, b, c, d in edits):
            continue
        ending = text[len(text.rstrip(".!?")) :] if rewrite else ""
        spans = merge(text, [(words[a].start(), words[b - 1].end()) for a, b, _, _ in edits])
        yield replace(row, text=text, spans=spans, rewrite=rewrite.rstrip(".!?") + ending)


def _detokenize(text: str) -> str:
    text = re.sub(r",(?=[a-zA-Z])", ", ", text)
    return re.sub(r" (?=[.,!?;:]|'(?:s|t|m|d|re|ve|ll)\b|n't)", "", " ".join(text.split()))
