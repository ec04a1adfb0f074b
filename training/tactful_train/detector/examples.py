"""Rows as the passages that the product would read, each with its targets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tokenizers import Tokenizer

from tactful.core.text import Span, overlaps
from tactful.detect.preparation import passages
from tactful.inference.cascade import MAX_TOKENS
from tactful.inference.context import Context
from tactful_train.data.rows import Row
from tactful_train.detector.network import LABELS
from tactful_train.loop import MASKED


class Place(NamedTuple):
    """A passage's text, and its context: all that a model sees of it."""

    text: str
    context: Context


@dataclass(frozen=True, slots=True)
class Lesson:
    """A teacher's logits for a passage: of the whole, and of each character."""

    toxic: float
    characters: list[float]


@dataclass(frozen=True, slots=True)
class Example:
    place: Place
    ids: list[int]
    offsets: list[Span]
    toxic: float | None
    span: list[int]
    labels: dict[str, int]


def examples(
    tokenizer: Tokenizer, rows: Iterable[Row], soft: Mapping[str, float] | None = None
) -> Iterator[Example]:
    """`soft` replaces the label of some remarks. A long toxic row without spans is of no use."""
    for row in rows:
        parts = passages(row.text, row.kind)
        unlocated = row.toxic is None or bool(row.toxic and not row.spans)
        if row.toxic and unlocated and len(parts) > 1:
            continue
        for passage in parts:
            encoding = tokenizer.encode(passage.text)
            ids, offsets = encoding.ids, encoding.offsets
            if len(ids) > MAX_TOKENS:
                continue
            spans = passage.from_fragment(row.spans or [])
            span = [MASKED if unlocated else int(overlaps(token, spans)) for token in offsets]
            toxic: float | None = row.toxic if unlocated else any(span)
            labels = {
                name: values.index(label)
                if toxic and (label := getattr(row, name)) in values
                else MASKED
                for name, values in LABELS.items()
            }
            if soft and passage.context == Context.REMARK and passage.text in soft:
                toxic = soft[passage.text]
            place = Place(passage.text, passage.context)
            yield Example(place, ids, offsets, toxic, span, labels)
