"""Read a team's examples from JSON Lines, CSV or xlsx, as people save them."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from tactful.core.change import Kind
from tactful.core.errors import InputError
from tactful.core.findings import Category
from tactful.detect.preparation import passages
from tactful.diff.decoding import decode
from tactful_train.data import tables
from tactful_train.data.rows import Row

LEAST_ROWS, LEAST_OF_A_CLASS, MOST_ROWS = 40, 10, 20_000
MAX_BYTES = 50_000_000
_VERDICTS = dict.fromkeys(
    ["1", "1.0", "1,0", "true", "yes", "y", "toxic", "是"], 1
) | dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n", "clean", "not toxic", "否"], 0)
_REQUIRED = {"text", "toxic"}
_KEYS = {*_REQUIRED, "kind", "category", "severity"}
Record = tuple[int, dict[str, Any]]
"""A line's number, and its values by key."""
log = logging.getLogger(__name__)


def read(path: Path) -> list[Row]:
    """Distinct rows, in an order that depends only on what they say."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is not a file of at most 50 MB", "Check the path.")
    copies: defaultdict[str, list[Row]] = defaultdict(list)
    for number, record in _records(path):
        row = _row(record, f"{path}, row {number}")
        copies[row.key].append(row)
    rows = [same[0] for same in copies.values() if len({row.toxic for row in same}) == 1]
    if disputed := len(copies) - len(rows):
        log.warning("%d texts are labelled both ways, and are left out", disputed)
    judged = [row for row in rows if passages(row.text, row.kind)]
    if len(judged) < len(rows):
        log.warning(
            "%d texts have no word that is judged, and are left out", len(rows) - len(judged)
        )
    _check_amount(path, judged)
    return sorted(judged, key=lambda row: row.digest)


def digest(rows: Sequence[Row]) -> str:
    """The same for the same examples in any file format."""
    return hashlib.sha256(json.dumps([row.record() for row in rows]).encode()).hexdigest()


def _check_amount(path: Path, rows: list[Row]) -> None:
    toxic = sum(bool(row.toxic) for row in rows)
    if not LEAST_ROWS <= len(rows) <= MOST_ROWS:
        raise InputError(
            f"{path} has {len(rows):,} distinct examples",
            f"An adapter takes from {LEAST_ROWS} to {MOST_ROWS:,}; a few hundred work best.",
        )
    if min(toxic, len(rows) - toxic) < LEAST_OF_A_CLASS:
        raise InputError(
            f"{path} has {toxic} toxic and {len(rows) - toxic} clean examples",
            f"It needs both classes: at least {LEAST_OF_A_CLASS} of each.",
        )


def _records(path: Path) -> Iterator[Record]:
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is in a format that cannot be read", "Save it as xlsx or CSV.")
    if path.suffix.lower() != ".xlsx":
        text = decode(path.read_bytes())
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{"):
            return _json_lines(path, text)
    for delimiter in ",;\t|":
        for at, line in enumerate(tables.cells(path, delimiter)):
            if _REQUIRED.issubset(header := list(map(_plain, line))):
                return _table(path, header, tables.cells(path, delimiter, strict=True), at + 1)
    raise InputError(f"{path} has no row that names the columns `text` and `toxic`", "Add one.")


def _table(
    path: Path, header: list[str], lines: list[Sequence[Any]], start: int
) -> Iterator[Record]:
    if twice := [key for key in _KEYS if header.count(key) > 1]:
        raise InputError(f"{path} has two columns named `{twice[0]}`", "Rename one.")
    for number, line in enumerate(lines[start:], start + 1):
        if any(map(_plain, line[len(header) :])):
            raise InputError(
                f"{path}, row {number}: there are more cells than columns",
                "Put quotes around a text that holds the separator.",
            )
        if any(map(_plain, line)) and list(map(_plain, line)) != header:
            yield number, dict(zip(header, line, strict=False))


def _json_lines(path: Path, text: str) -> Iterator[Record]:
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            record = line
        if isinstance(record, dict):
            yield number, {_plain(key): value for key, value in record.items()}
        elif line.strip():
            raise InputError(f"{path}, row {number}: not a JSON object", "Write one on each line.")


def _row(record: dict[str, Any], place: str) -> Row:
    def choice(key: str, values: dict[str, Any]) -> Any:
        if (given := _plain(record.get(key))) not in values:
            names = ", ".join(name for name in values if name and name.isalnum())
            raise InputError(f"{place}: `{key}` cannot be {given[:40]!r}", f"Use one of: {names}.")
        return values[given]

    text = record.get("text")
    if isinstance(text, dict | list) or not _plain(text):
        raise InputError(f"{place}: `text` is empty", "Fill it in, or delete the row.")
    toxic = choice("toxic", _VERDICTS)
    kind = choice("kind", {"": "comment"} | {name: name for name in get_args(Kind)})
    categories = dict.fromkeys(["", "none", "denied"]) | {name: name for name in get_args(Category)}
    grades = {"": None} | {f"{n}{tail}": n or None for n in range(4) for tail in ("", ".0", ",0")}
    category, severity = choice("category", categories), choice("severity", grades)
    text = str(text).replace("\r\n", "\n").strip().encode(errors="replace").decode()
    return Row(text, toxic, kind, category=category, severity=severity)


def _plain(value: Any) -> str:
    return "" if value is None else str(value).strip().lower()
