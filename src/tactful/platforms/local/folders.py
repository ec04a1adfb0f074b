"""Whole files and folders."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tactful.core.change import MAX_FILE_BYTES, Change, Screen
from tactful.core.errors import InputError
from tactful.diff.files import TOO_LARGE, Blob, read_files
from tactful.diff.patch import LINK_MODE, SUBMODULE_MODE, Entry
from tactful.platforms.local.git import Repository

_HISTORY_FOLDERS = {".git", ".hg", ".svn"}


def list_files(paths: Sequence[Path], root: Path) -> list[Entry]:
    """The files at or under resolved paths, named from `root`, less those that git ignores."""
    entries = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}", "Check the path.")
        for file in _files_under(path) if path.is_dir() else [path]:
            name = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
            entries[name] = new_file(root, name)
    return sorted(entries.values(), key=lambda entry: entry.path)


def whole_files(entries: Sequence[Entry], root: Path, screen: Screen) -> Change:
    return Change(
        read_files(
            entries, screen, lambda batch, _: (read_file(root / entry.path) for entry in batch)
        )
    )


def new_file(root: Path, name: str) -> Entry:
    path = root / name
    return Entry(
        name,
        None,
        None,
        LINK_MODE if path.is_symlink() else SUBMODULE_MODE if name.endswith("/") else "",
    )


def read_file(path: Path) -> Blob:
    try:
        return TOO_LARGE if path.stat().st_size > MAX_FILE_BYTES else path.read_bytes()
    except OSError as error:
        return f"unreadable ({error.strerror})"


def _files_under(folder: Path) -> Iterator[Path]:
    listed = Repository(folder).ask("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if not listed:
        yield from _walk(folder)
    for path in (folder / name for name in (listed or "").split("\0") if name):
        yield from (
            _files_under(path)
            if path.is_dir() and not path.is_symlink()
            else [path] * path.exists()
        )


def _walk(folder: Path) -> Iterator[Path]:
    try:
        children = list(folder.iterdir())
    except OSError:
        children = []
        yield folder  # Reading it fails in turn, and so it is reported.
    for child in children:
        if child.is_symlink() or child.is_file():
            yield child
        elif child.is_dir() and child.name not in _HISTORY_FOLDERS:
            yield from _walk(child)
