"""Parse unified diffs.

unidiff reads the hunks. Git's own header lines are read here, because unidiff leaves quoted
paths escaped and refuses some that are legal.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from tactful.core.errors import InputError
from tactful.core.text import shared_opening

LINK_MODE, SUBMODULE_MODE, DELETED_MODE = "120000", "160000", "000000"
UNSHOWN = "?"
"""The mode of a file that a diff names, and says nothing more of."""

_SECTION = re.compile(r"^(?=diff --(?:git|cc|combined) )", re.MULTILINE)
_HUNKS = re.compile(r"^--- .*\n\+\+\+ |^@@ ", re.MULTILINE)
_FIELD = re.compile(
    r"^(rename from|rename to|copy to|new file mode|new mode|deleted file mode|index) (.*?)\r?$",
    re.MULTILINE,
)
_SIDE_PREFIX = re.compile(r"^[abciow12]/")
_MODES = {LINK_MODE: "symbolic link", SUBMODULE_MODE: "submodule"}
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_STAMP = re.compile(r" {2,16}(?:\d{4}-\d\d-\d\d .{0,40}|\(.{0,80}\))\Z")
"""After a name, where a copy from a terminal has spaces for the tab."""
_NOT_SHOWN = re.compile(r"^Index: (.*?)\r?\n=+\r?\nCannot display", re.MULTILINE)
_ONLY_IN = re.compile(r"^Only in (.*?)/?: (.*?)\r?$", re.MULTILINE)
_ENDLESS_NAMES = re.compile(r"^Binary files? (?>.*? and ){20}", re.MULTILINE)
"""unidiff would take quadratic time over such a line."""
_SPACE = " \t\r\n"
_WORDING = re.compile(r"[a-zA-Z]|[^\x00-\x7f]")
_REMEDY = "Give the output of `git diff` or `diff -u`, whole and as it was written."


@dataclass(frozen=True)
class Patch:
    """The new side of a file's hunks, still as bytes."""

    hunks: tuple[tuple[int, bytes], ...] = ()
    """Each hunk's first line number, and its added and unchanged lines."""
    added: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Entry:
    """A file that a change adds, alters or deletes."""

    path: str
    old_path: str | None
    """None for a new file."""
    patch: Patch | None
    """None where the source shows no patch: the file is binary to git, or its diff is too large."""
    mode: str = ""
    blob: str | None = None
    old_blob: str | None = None

    @property
    def special(self) -> str | None:
        return _MODES.get(self.mode)


def parse_hunks(text: str | None) -> Patch | None:
    """A platform's header-less patch. None if it is missing or cut short."""
    if not text:
        return None
    try:
        return _patch(PatchSet(f"--- a\n+++ b\n{_as_latin1(text.encode(errors='replace'))}")[0])
    except (UnidiffParseError, ValueError):
        return None


def parse_diff(data: bytes) -> list[Entry]:
    """The files of a diff. Each file keeps its own encoding."""
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if re.search(rb"(?m)^\x1b\[[0-9;]*m@@", data):
        data = _COLOUR.sub(b"", data)
    preamble, *sections = _SECTION.split(_as_latin1(data))
    try:
        plain = _parse(preamble)
        entries = [*map(_plain_entry, plain), *_not_shown(preamble, plain)]
        entries += [entry for section in sections for entry in _git_entry(section)]
    except (UnidiffParseError, ValueError) as error:
        said = str(error).strip()[:120].encode("latin-1").decode(errors="replace")
        raise InputError(f"The diff is damaged: {said}", _REMEDY) from error
    if data.strip() and not sections and not any(file or file.is_binary_file for file in plain):
        raise InputError("The input is not a unified diff", _REMEDY)
    return entries


def _as_latin1(data: bytes) -> str:
    """One character for each byte, so that nothing is decoded before its file is known."""
    return data.decode("latin-1")


def _parse(text: str) -> PatchSet:
    """unidiff alone would drop, without a word, added lines that a hunk's header does not count."""
    if _ENDLESS_NAMES.search(text):
        raise UnidiffParseError("a binary file's name has no end")
    files, lines = PatchSet(text), [*text.split("\n"), ""]
    for hunk in (hunk for file in files for hunk in file if hunk):
        if lines[max(line.diff_line_no or 0 for line in hunk)].startswith("+"):
            raise UnidiffParseError("a hunk is longer than its header says")
    return files


def _plain_entry(file: PatchedFile) -> Entry:
    old, new = map(_plain_path, (file.source_file, file.target_file))
    if new == "/dev/null":
        return Entry(old, old, None, DELETED_MODE)
    if new.removeprefix(old) in (".new", ".fixed", ".tmp") or new.startswith(
        ("/dev/fd/", "/proc/")
    ):
        new = old
    return Entry(
        new, None if old == "/dev/null" else old, None if file.is_binary_file else _patch(file)
    )


def _plain_path(written: str) -> str:
    return _SIDE_PREFIX.sub("", _STAMP.sub("", _path(written)))


def _not_shown(text: str, files: PatchSet) -> list[Entry]:
    """The files that `svn diff` or `diff -r` only names. Those of the old folder were deleted."""
    names = _NOT_SHOWN.findall(text)
    for file in files[:1]:
        source, target = (_STAMP.sub("", name) for name in (file.source_file, file.target_file))
        shared = shared_opening(source.split("/")[::-1], target.split("/")[::-1])
        old = source.rsplit("/", shared)[0] + "/"
        paths = map("/".join, _ONLY_IN.findall(text))
        names += [path for path in paths if not path.startswith(old)]
    return [Entry(_plain_path(name), None, None, UNSHOWN) for name in names]


def _git_entry(section: str) -> Iterator[Entry]:
    if not section.startswith("diff --git "):  # A merge's hunks have no one old side.
        yield Entry(_path(section.partition("\n")[0].split(" ", 2)[2]), None, None, UNSHOWN)
        return
    body = _HUNKS.search(section)
    header = section[: body.start()] if body else section
    fields = dict(_FIELD.findall(header))
    files = _parse(section[len(header) :])
    if body and not any(files):
        raise UnidiffParseError("a file header has no hunk")
    if moved := fields.get("rename to") or fields.get("copy to"):
        path = _path(moved)
    else:
        # Without a move, both halves of the first line name the same file.
        names = header.partition("\n")[0].removeprefix("diff --git ").rstrip(" \r")
        old, path = _path(names[: len(names) // 2]), _path(names[len(names) // 2 + 1 :])
        if old != path:
            path = _SIDE_PREFIX.sub("", _path(files[0].target_file) if files else path)
    blobs, _, mode = fields.get("index", "").partition(" ")
    old_blob, _, blob = blobs.partition("..")
    mode = fields.get("new file mode") or fields.get("new mode") or mode
    binary = re.search(r"^(?:Binary files |GIT binary patch)", header, re.MULTILINE)
    yield Entry(
        path,
        None if "new file mode" in fields else _path(fields.get("rename from", "")) or path,
        None if binary else _patch(files[0]) if files else Patch(),
        DELETED_MODE if "deleted file mode" in fields else mode,
        blob or None,
        old_blob or None,
    )
    yield from map(_plain_entry, files[1:])


def _path(written: str) -> str:
    data = written.rstrip(" \r").encode("latin-1")
    if data.startswith(b'"'):
        data = codecs.escape_decode(data[1:-1])[0]
    return data.decode(errors="replace")


def _patch(file: PatchedFile) -> Patch:
    hunks = tuple(
        (hunk.target_start, "".join(line.value for line in hunk.target_lines()).encode("latin-1"))
        for hunk in file
        if hunk.added
    )
    lines = [line for hunk in file for line in hunk]
    added = {line.target_line_no or 0: line.value for line in lines if line.is_added}
    return Patch(hunks, fresh_lines(added, (line.value for line in lines if line.is_removed)))


def fresh_lines(added: Mapping[int, str], removed: Iterable[str]) -> frozenset[int]:
    """The added lines, less wording that only moved, or changed its indentation or line end."""
    spare = Counter(line.strip(_SPACE) for line in removed)
    fresh = set()
    for number, line in reversed(list(added.items())):
        spare[line.strip(_SPACE)] -= 1
        if spare[line.strip(_SPACE)] < 0 or not _WORDING.search(line):
            fresh.add(number)
    return frozenset(fresh)
