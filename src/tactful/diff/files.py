"""From a source's list of entries to changed files, the same way for every source."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Literal

from tactful.core.change import (
    MAX_FILE_BYTES,
    OWN_FILE,
    Excerpt,
    FileChange,
    RawFile,
    Screen,
    Skipped,
)
from tactful.core.text import shared_opening
from tactful.diff.decoding import decode
from tactful.diff.patch import DELETED_MODE, Entry, Patch, fresh_lines

Side = Literal["new", "old"]
Blob = bytes | str
"""A file's content, or the reason why it could not be had."""
BlobReader = Callable[[Sequence[Entry], Side], Iterable[Blob]]

TOO_LARGE = f"larger than {MAX_FILE_BYTES // 1_000_000} MB"
_BATCH = 100
_LONGEST_PATH = 4096
_STRAY_NULS = 8


def read_files(
    entries: Iterable[Entry], screen: Screen, read: BlobReader
) -> Iterator[RawFile | Skipped]:
    wanted = []
    for entry in entries:
        if len(entry.path) > _LONGEST_PATH:
            yield Skipped(f"{entry.path[:80]}…", "its path is too long", unread=True)
        elif entry.mode == DELETED_MODE:
            if screen(entry.path) == OWN_FILE:
                yield Skipped(entry.path, OWN_FILE)
        elif reason := entry.special or screen(entry.path):
            yield Skipped(entry.path, reason)
        elif entry.patch is None or entry.patch.added:
            wanted.append(entry)
    for start in range(0, len(wanted), _BATCH):
        batch = wanted[start : start + _BATCH]
        unpatched = [entry for entry in batch if entry.patch is None and entry.old_path is not None]
        old = dict(zip(unpatched, read(unpatched, "old"), strict=True)) if unpatched else {}
        for entry, new in zip(batch, read(batch, "new"), strict=True):
            yield _raw(entry, new, old.get(entry, b""))


def _raw(entry: Entry, new: Blob, old: Blob) -> RawFile | Skipped:
    if isinstance(new, bytes) and len(new) <= MAX_FILE_BYTES:
        return RawFile(entry.path, len(new) + len(old), partial(_file, entry, new, old))
    if entry.patch is None:
        return Skipped(entry.path, new if isinstance(new, str) else TOO_LARGE, unread=True)
    if (size := sum(len(hunk) for _, hunk in entry.patch.hunks)) > MAX_FILE_BYTES:
        return Skipped(entry.path, TOO_LARGE, unread=True)
    return RawFile(entry.path, size, partial(_from_hunks, entry, entry.patch))


def _file(entry: Entry, new: bytes, old: Blob) -> FileChange | Skipped:
    text = decode(new)
    if text.count("\0") > _STRAY_NULS:
        return Skipped(entry.path, "binary")
    text = text.replace("\0", " ")
    if entry.patch is not None:
        bom = next((mark for mark in ("", "\ufeff") if (mark + text).encode() == new), None)
        return FileChange(entry.path, (Excerpt(text),), entry.patch.added, bom=bom)
    if isinstance(old, str):
        return Skipped(entry.path, old, unread=True)
    return FileChange(entry.path, (Excerpt(text),), _new_lines(decode(old), text) if old else None)


def _from_hunks(entry: Entry, patch: Patch) -> FileChange:
    # Decoded together, as more text makes the encoding surer.
    lines = iter(decode(b"".join(hunk for _, hunk in patch.hunks)).split("\n"))
    excerpts = tuple(
        Excerpt(
            "\n".join(next(lines, "") for _ in hunk.removesuffix(b"\n").split(b"\n")), first_line
        )
        for first_line, hunk in patch.hunks
    )
    return FileChange(entry.path, excerpts, patch.added, whole=entry.old_path is None)


def _new_lines(old: str, new: str) -> frozenset[int]:
    """The lines that the old text lacks. Unlike a true diff, this takes linear time."""
    before, after = old.split("\n"), new.split("\n")
    same = shared_opening(before, after)
    return fresh_lines(dict(enumerate(after[same:], same + 1)), before[same:])
