"""Our labels for other people's texts: a hash, offsets and edits, never the text itself."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tactful_train.data.edits import between
from tactful_train.data.rows import Row, read_json_lines

Label = dict[str, Any]
_FIELDS = ("toxic", "spans", "category", "severity", "intent", "split")


def read(folder: Path) -> dict[str, Label]:
    """By digest. Where two files label one text, the later name wins."""
    files = sorted(folder.glob("*.jsonl"))
    return {label["digest"]: label for file in files for label in read_json_lines(file)}


def label_of(row: Row) -> Label:
    if not row.toxic:
        return {"digest": row.digest, "toxic": row.toxic} | _split(row)
    label = {name: getattr(row, name) for name in _FIELDS if getattr(row, name) is not None}
    edits = {} if row.rewrite is None else {"edits": between(row.text, row.rewrite)}
    return {"digest": row.digest, "length": len(row.text)} | label | edits


def applied(row: Row, label: Label) -> Row:
    """Offsets are used only on the very text that they were made for."""
    given: Label = {name: label.get(name) for name in _FIELDS}
    row = replace(row, **given)
    if label.get("length", len(row.text)) != len(row.text):
        return replace(row, spans=None)
    rewrite = row.text if "edits" in label else None
    for start, end, words in reversed(label.get("edits", [])):
        rewrite = rewrite and rewrite[:start] + words + rewrite[end:]
    return replace(row, rewrite=rewrite)


def _split(row: Row) -> Label:
    return {"split": row.split} if row.split else {}
