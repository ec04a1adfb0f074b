"""Read a pull request, or a range of commits, from GitHub."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote

from tactful.core.change import Change, Message, RawFile, Screen, Skipped
from tactful.core.errors import NotFoundError
from tactful.diff.files import Blob, read_files
from tactful.diff.patch import DELETED_MODE, SUBMODULE_MODE, Entry, parse_hunks
from tactful.platforms.blobs import BlobName, RemoteBlobs, from_graphql
from tactful.platforms.github.api import GitHubApi
from tactful.platforms.interface import Request
from tactful.platforms.local.git import Repository

_MAX_PULL_COMMITS = 250
_MAX_COMPARED_FILES = 300
_SUBMODULE = re.compile(r"@@.*\n(?:[-+]Subproject commit \w+\n?)+")


@dataclass
class RepositorySource:
    """What is the same for pull requests and pushes."""

    api: GitHubApi
    repository: str
    """`owner/name`."""
    server: str
    checkout: Repository | None
    default_branch: str = field(default="", kw_only=True)

    @property
    def root(self) -> str:
        return f"/repos/{self.repository}"

    @cached_property
    def _trusted_commit(self) -> str:
        branch = self.default_branch or self.api.get(self.root)["default_branch"]
        return str(self.api.get(f"{self.root}/branches/{quote(branch)}")["commit"]["sha"])

    def trusted_file(self, path: str) -> bytes | None:
        return self._file(self._trusted_commit, path)

    def proposed_file(self, request: Request, path: str) -> bytes | None:
        return self._file(request.head, path)

    def link(self, request: Request, path: str, line: int) -> str:
        plain = (
            "?plain=1"
            if path.lower().endswith((".md", ".markdown", ".mdx", ".rst", ".adoc"))
            else ""
        )
        return f"{self.server}/{self.repository}/blob/{request.head}/{quote(path)}{plain}#L{line}"

    def _compared(self, request: Request) -> str:
        return f"{self.root}/compare/{quote(request.base)}...{request.head}"

    def _files(
        self, request: Request, files: list[Any], complete: bool, screen: Screen
    ) -> Iterator[RawFile | Skipped]:
        @cache
        def merge_base() -> str:
            return str(
                self.api.get(self._compared(request), per_page=1)["merge_base_commit"]["sha"]
            )

        entries = list(map(_entry, files))
        if not complete:
            trees = [
                self.api.get(f"{self.root}/git/trees/{sha}", recursive=1)
                for sha in (merge_base(), request.head)
            ]
            if any(tree["truncated"] for tree in trees):
                yield Skipped(
                    "*",
                    f"GitHub lists only {len(files):,} files of this change; split it",
                    unread=True,
                )
            else:
                listed = {file["filename"] for file in files}
                entries += [entry for entry in _differences(*trees) if entry.path not in listed]
        reader = RemoteBlobs(self.checkout, request.head, merge_base, self._batch, self._blob)
        yield from read_files(entries, screen, reader)

    def _batch(self, names: Sequence[BlobName]) -> list[Blob | None]:
        slots = {f"b{index}": str(name) for index, name in enumerate(names)}
        declared = "".join(f", ${slot}: String!" for slot in slots)
        objects = " ".join(
            f"{slot}: object(expression: ${slot}) {{ ...content }}" for slot in slots
        )
        owner, _, name = self.repository.partition("/")
        found = self.api.graphql(
            f"query($owner: String!, $name: String!{declared}) {{"
            f" repository(owner: $owner, name: $name) {{ {objects} }} }}"
            " fragment content on Blob { oid size: byteSize text }",
            owner=owner,
            name=name,
            **slots,
        )["repository"]
        return [from_graphql(found[slot]) for slot in slots]

    def _blob(self, name: BlobName) -> bytes:
        if name.oid:
            return base64.b64decode(self.api.get(f"{self.root}/git/blobs/{name.oid}")["content"])
        found = self.api.get(f"{self.root}/contents/{quote(name.path)}", ref=name.commit)
        if not isinstance(found, dict) or "content" not in found:
            raise NotFoundError(f"{name.path} is not a file", "Name a file.")
        if found["encoding"] == "none":  # Above 1 MB, the content is left out.
            return self._blob(BlobName(name.commit, name.path, found["sha"]))
        return base64.b64decode(found["content"])

    def _file(self, commit: str, path: str) -> bytes | None:
        try:
            return self._blob(BlobName(commit, path, None))
        except NotFoundError:
            return None


@dataclass
class PullSource(RepositorySource):
    number: int
    _pull: Any = None

    def request(self) -> Request:
        self._pull = pull = self.api.get(f"{self.root}/pulls/{self.number}")
        return Request(
            head=pull["head"]["sha"],
            base=pull["base"]["sha"],
            title=pull["title"],
            description=pull["body"] or "",
            author=(pull["user"] or {}).get("login", ""),
            labels=frozenset(label["name"] for label in pull["labels"]),
            url=pull["html_url"],
        )

    def change(self, request: Request, screen: Screen) -> Change:
        pull = f"{self.root}/pulls/{self.number}"
        if self._pull["commits"] > _MAX_PULL_COMMITS:
            commits = self.api.pages(self._compared(request), "commits")
        else:
            commits = self.api.pages(f"{pull}/commits")
        files = list(self.api.pages(f"{pull}/files"))
        read = self._files(request, files, len(files) >= self._pull["changed_files"], screen)
        return Change(read, [*request.messages(), *map(_message, commits)], committed=True)


@dataclass
class RangeSource(RepositorySource):
    base: str
    head: str

    def request(self) -> Request:
        return Request(self.head, self.base)

    def change(self, request: Request, screen: Screen) -> Change:
        comparison = self.api.get(self._compared(request))
        commits, files = comparison["commits"], comparison.get("files", [])
        if len(commits) < comparison["total_commits"]:
            commits = self.api.pages(self._compared(request), "commits")
        read = self._files(request, files, len(files) < _MAX_COMPARED_FILES, screen)
        return Change(read, list(map(_message, commits)), committed=True)


def _entry(file: dict[str, Any]) -> Entry:
    path, patch = file["filename"], file.get("patch")
    old_path = None if file["status"] == "added" else file.get("previous_filename", path)
    mode = SUBMODULE_MODE if _SUBMODULE.fullmatch(patch or "") else ""
    if file["status"] == "removed":
        return Entry(path, path, None, DELETED_MODE)
    return Entry(path, old_path, parse_hunks(patch), mode, file["sha"])


def _differences(old_tree: dict[str, Any], new_tree: dict[str, Any]) -> Iterator[Entry]:
    """The files whose content is new. A file that only moved is not one of them."""
    old = {item["path"]: item["sha"] for item in old_tree["tree"]}
    known = set(old.values())
    for item in new_tree["tree"]:
        if item["type"] != "tree" and item["sha"] not in known:
            path = item["path"]
            yield Entry(
                path, path if path in old else None, None, item["mode"], item["sha"], old.get(path)
            )


def _message(commit: dict[str, Any]) -> Message:
    signature, account = commit["commit"]["author"] or {}, commit["author"] or {}
    authors = (account.get("login"), signature.get("name"), signature.get("email"))
    return Message(
        "commit",
        commit["commit"]["message"],
        commit["sha"],
        commit["html_url"],
        tuple(filter(None, authors)),
    )
