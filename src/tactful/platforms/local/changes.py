"""The changes that a local repository holds."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactful.core.change import Change, Screen
from tactful.core.errors import InputError
from tactful.diff.files import Blob, Side, read_files
from tactful.diff.patch import Entry
from tactful.platforms.local.folders import new_file, read_file
from tactful.platforms.local.git import Repository

_DEFAULT_BRANCHES = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
    "trunk",
    "develop",
]


def open_repository(folder: Path) -> Repository:
    """The repository around a folder, at its top level if it has one."""
    remedy = "Run this in a repository, or use --diff or `tactful scan`."
    said = Repository(folder).run(
        "rev-parse", "--is-inside-work-tree", "--show-cdup", remedy=remedy
    )
    inside, _, top = os.fsdecode(said).removesuffix("\n").partition("\n")
    return Repository((folder / top).resolve(), is_bare=inside != "true" and not top)


def between(repository: Repository, base: str | None, head: str, screen: Screen) -> Change:
    """What `head` adds since it left `base`."""
    start, end = _base(repository, base), _commit(repository, head)
    entries = repository.diff(_fork_point(repository, start, end), end)
    files = read_files(entries, screen, partial(read_objects, repository))
    return Change(files, repository.messages(start, end), committed=True)


def staged(repository: Repository, screen: Screen) -> Change:
    """During a merge, only the lines that neither side had."""
    entries = repository.diff("--cached")
    if merged := repository.commit("MERGE_HEAD"):
        theirs = {entry.path: entry.patch for entry in repository.diff("--cached", merged)}
        entries = [
            replace(entry, patch=replace(entry.patch, added=entry.patch.added & other.added))
            if entry.patch and (other := theirs[entry.path])
            else entry
            for entry in entries
            if entry.path in theirs
        ]
    return Change(read_files(entries, screen, partial(read_objects, repository)))


def working_tree(repository: Repository, base: str | None, screen: Screen) -> Change:
    """The current branch, with what is not yet committed and the files that git does not ignore."""
    head = repository.commit("HEAD")
    start = _base(repository, base) if head or base else None
    entries = repository.diff(
        _fork_point(repository, start, head) if start and head else repository.empty_tree()
    )
    untracked = repository.run("ls-files", "-z", "--others", "--exclude-standard").decode(
        errors="surrogateescape"
    )
    entries += [new_file(repository.path, name) for name in untracked.split("\0") if name]

    def read(batch: Sequence[Entry], side: Side) -> Iterable[Blob]:
        if side == "old":
            return read_objects(repository, batch, side)
        return (read_file(repository.path / entry.path) for entry in batch)

    return Change(
        read_files(entries, screen, read),
        repository.messages(start, head) if start and head else (),
    )


def read_objects(repository: Repository, entries: Sequence[Entry], side: Side) -> list[Blob]:
    return repository.blobs(
        [str(entry.blob if side == "new" else entry.old_blob) for entry in entries]
    )


def _commit(repository: Repository, revision: str) -> str:
    if commit := repository.commit(revision):
        return commit
    raise InputError(
        f"There is no commit {revision!r} in this repository", "Check the name, or fetch it."
    )


def _base(repository: Repository, base: str | None) -> str:
    if base:
        return _commit(repository, base)
    if commit := repository.first_commit(["HEAD"] if repository.is_bare else _DEFAULT_BRANCHES):
        return commit
    raise InputError("Cannot tell which branch is the default one", "Name it with --base.")


def _fork_point(repository: Repository, base: str, head: str) -> str:
    if commit := repository.ask("merge-base", base, head):
        return commit
    raise InputError(
        f"{base[:8]} and {head[:8]} have no common ancestor here",
        "In a shallow clone, run `git fetch --unshallow`. Otherwise choose another --base.",
    )
