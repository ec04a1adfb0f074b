"""A diff or a commit message that is handed over as a file."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tactful.core.change import Change, Message, Screen
from tactful.diff.decoding import decode
from tactful.diff.files import Blob, Side, read_files
from tactful.diff.patch import UNSHOWN, Entry, parse_diff
from tactful.platforms.local.folders import read_file

_NO_PATCH = "the diff does not show its content"


def from_diff(data: bytes, root: Path | None, screen: Screen) -> Change:
    """A file under `root` that matches its hunks is parsed whole; otherwise the hunks are."""
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()

    def read(entries: Sequence[Entry], _: Side) -> Iterator[Blob]:
        return (_matching_file(root, entry) for entry in entries)

    entries = parse_diff(data)
    # A source file that git took for binary, such as one in UTF-16, is reported as unread instead.
    binary = {
        entry.path
        for entry in entries
        if entry.patch is None and entry.mode != UNSHOWN and not Path(entry.path).suffix
    }
    return Change(
        read_files(
            entries, lambda path: screen(path) or ("binary" if path in binary else None), read
        )
    )


def from_commit_message(data: bytes, comment_prefix: str) -> Change:
    """Without what git itself takes out: its comment lines, and everything below the scissors."""
    prefix = re.escape(comment_prefix)
    text = re.sub(rf"(?ms)^{prefix} -+ >8 -+.*|^{prefix}[^\n]*\n?", "", decode(data))
    return Change(messages=[Message("commit", text)])


def _matching_file(root: Path | None, entry: Entry) -> Blob:
    if root is None or entry.patch is None:
        return _NO_PATCH
    path = root / entry.path
    inside = os.path.isfile(path) and path.resolve().is_relative_to(root)
    data = read_file(path) if inside else _NO_PATCH
    if isinstance(data, str):
        return data
    lines = data.replace(b"\r\n", b"\n").split(b"\n")
    for first, hunk in entry.patch.hunks:
        expected = hunk.replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n")
        if lines[first - 1 : first - 1 + len(expected)] != expected:
            return _NO_PATCH
    return data
