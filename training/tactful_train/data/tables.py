"""Read the cells of a CSV, TSV or xlsx file."""

import csv
import io
import zipfile
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from tactful.core.errors import InputError
from tactful.diff.decoding import decode

csv.field_size_limit(10_000_000)


def cells(path: Path, delimiter: str = ",", *, strict: bool = False) -> list[Sequence[Any]]:
    """Each line of the file, or of a workbook's first sheet."""
    lines: list[Sequence[Any]] = []
    try:
        if path.suffix.lower() == ".xlsx":
            from openpyxl import load_workbook

            sheet = load_workbook(path, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()  # Some programs record a wrong size.
            return list(sheet.values)
        text = io.StringIO(decode(path.read_bytes()), newline="")
        lines.extend(csv.reader(text, delimiter=delimiter, strict=strict))
        return lines
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(lines) + 1}: a quote is out of place ({error})",
            "Put quotes around the cell, and double those inside it.",
        ) from error
    except (OSError, KeyError, SyntaxError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path}: {error}", "Save it as CSV or xlsx.") from error


def records(path: Path) -> list[dict[str, Any]]:
    header, *lines = cells(path, "\t" if path.suffix == ".tsv" else ",")
    return [dict(zip_longest(header, line)) for line in lines if any(line)]
