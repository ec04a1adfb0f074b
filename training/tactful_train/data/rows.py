"""Labelled texts, and the files that hold them."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from tactful.core.errors import InputError
from tactful.core.text import Span

_PUNCTUATION = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Row:
    """One text. A label is None where its source does not give it."""

    text: str
    toxic: int | None = None
    kind: str = "review"
    lang: str = "en"
    spans: list[Span] | None = None
    category: str | None = None
    severity: int | None = None
    intent: str | None = None
    rewrite: str | None = None
    split: str | None = None
    group: str | None = None
    """Its package, its thread, or the people that it speaks of."""

    @property
    def key(self) -> str:
        return key_of(self.text)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.key.encode()).hexdigest()[:16]

    def record(self) -> dict[str, Any]:
        return {name: value for name in _FIELDS if (value := getattr(self, name)) is not None}


_FIELDS = [field.name for field in fields(Row)]


def key_of(text: str) -> str:
    """Equal for texts that differ only in case and punctuation."""
    return _PUNCTUATION.sub("", text.lower()) or text


def read_json_lines(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with path.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read {path}: {error}", "Run the step that makes it: see docs/training.md."
        ) from error


def write_json_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """The file appears only when it is whole, so that its presence marks a finished step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with (partial := path.with_suffix(".part")).open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    partial.replace(path)


def read_rows(*paths: Path) -> list[Row]:
    try:
        return [
            Row(**{name: record[name] for name in _FIELDS if name in record})
            for path in paths
            for record in read_json_lines(path)
        ]
    except TypeError as error:
        names = " or ".join(map(str, paths))
        raise InputError(f'A line of {names} has no "text"', 'Write {"text": "..."}.') from error


def split_of(row: Row) -> str:
    """`test` (10%) is only ever reported; `dev` (5%) is for choices; the rest is `train`."""
    bucket = int(row.digest, 16) % 100
    return "test" if bucket < 10 else "dev" if bucket < 15 else "train"
