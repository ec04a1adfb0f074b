"""Read a merge request through GitLab's API."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import sleep
from typing import Any
from urllib.parse import quote

from tactful.core.change import Change, Message, RawFile, Screen, Skipped
from tactful.core.errors import NotFoundError, UnavailableError
from tactful.diff.files import Blob, read_files
from tactful.diff.patch import DELETED_MODE, Entry, parse_hunks
from tactful.platforms.blobs import BlobName, RemoteBlobs, from_graphql
from tactful.platforms.gitlab.api import GitLabApi
from tactful.platforms.interface import Request
from tactful.platforms.local.git import Repository

_WAITS_FOR_DIFF = (0.5, 1, 2, 4, 8)
_BLOBS = """query($project: ID!, $ref: String!, $paths: [String!]!, $first: Int!) {
  project(fullPath: $project) { repository { blobs(ref: $ref, paths: $paths, first: $first) {
    nodes { path oid size: rawSize text: rawTextBlob }
} } } }"""


def line_link(project_url: str, commit: str, path: str, line: int) -> str:
    return f"{project_url}/-/blob/{commit}/{quote(path)}?plain=1#L{line}"


@dataclass
class MergeSource:
    api: GitLabApi
    project: str
    """The target project's id."""
    iid: int
    checkout: Repository | None
    web_url: str = ""
    diff_refs: dict[str, str] = field(default_factory=dict)
    old_paths: dict[str, str] = field(default_factory=dict)
    """Of the files that were listed. A line comment needs these, and `diff_refs`."""
    _changes_count: str = ""

    @property
    def root(self) -> str:
        return f"/projects/{quote(self.project, safe='')}"

    @property
    def address(self) -> str:
        return f"{self.root}/merge_requests/{self.iid}"

    @cached_property
    def _project(self) -> Any:
        return self.api.get(self.root)

    @cached_property
    def _trusted_commit(self) -> str:
        branch = quote(self._project["default_branch"], safe="")
        return str(self.api.get(f"{self.root}/repository/branches/{branch}")["commit"]["id"])

    def request(self) -> Request:
        merge = self._ready()
        self.diff_refs, self._changes_count = merge["diff_refs"], merge["changes_count"] or "0"
        self.web_url = merge["web_url"]
        return Request(
            head=self.diff_refs["head_sha"],
            base=self.diff_refs["base_sha"],
            title=merge["title"],
            description=merge["description"] or "",
            author=(merge["author"] or {}).get("username", ""),
            labels=frozenset(merge["labels"]),
            url=merge["web_url"],
        )

    def trusted_file(self, path: str) -> bytes | None:
        return self._file(self._trusted_commit, path)

    def proposed_file(self, request: Request, path: str) -> bytes | None:
        return self._file(request.head, path)

    def link(self, request: Request, path: str, line: int) -> str:
        return line_link(self._project["web_url"], request.head, path, line)

    def change(self, request: Request, screen: Screen) -> Change:
        commits = [
            Message(
                "commit",
                item["message"],
                item["id"],
                item.get("web_url"),
                (item["author_name"], item["author_email"]),
            )
            for item in self.api.pages(f"{self.address}/commits")
        ]
        return Change(
            self._files(request, screen), [*request.messages(), *reversed(commits)], committed=True
        )

    def _ready(self) -> Any:
        """The merge request, once GitLab has worked out the diff of its latest push."""
        for wait in (*_WAITS_FOR_DIFF, 0):
            merge = self.api.get(self.address)
            refs = merge["diff_refs"] or {}
            if refs.get("base_sha") and refs.get("head_sha") == merge["sha"]:
                return merge
            sleep(wait)
        raise UnavailableError(
            "GitLab has not yet worked out this merge request's diff", "Run the job again."
        )

    def _files(self, request: Request, screen: Screen) -> Iterator[RawFile | Skipped]:
        diffs = list(self.api.pages(f"{self.address}/diffs"))
        self.old_paths = {diff["new_path"]: diff["old_path"] for diff in diffs}
        entries = list(map(_entry, diffs))
        if self._changes_count.endswith("+") or len(diffs) < int(self._changes_count):
            if (
                self.checkout
                and self.checkout.commit(request.base)
                and self.checkout.commit(request.head)
            ):
                entries = self.checkout.diff(request.base, request.head)
            else:
                reason = (
                    f"GitLab lists only {len(diffs):,} files of this change; set GIT_DEPTH to 0"
                )
                yield Skipped("*", reason, unread=True)
        reader = RemoteBlobs(
            self.checkout, request.head, lambda: request.base, self._batch, self._blob
        )
        yield from read_files(entries, screen, reader)

    def _batch(self, names: Sequence[BlobName]) -> list[Blob | None]:
        paths = [name.path for name in names]
        found = self.api.graphql(
            _BLOBS,
            project=self._project["path_with_namespace"],
            ref=names[0].commit,
            paths=paths,
            first=len(paths),
        )
        nodes = found["project"]["repository"]["blobs"]["nodes"] if found["project"] else []
        by_path = {node["path"]: node for node in nodes}
        return [from_graphql(by_path.get(path)) for path in paths]

    def _blob(self, name: BlobName) -> bytes:
        address = f"{self.root}/repository/files/{quote(name.path, safe='')}/raw"
        return self.api.request("GET", address, {"ref": name.commit}).body

    def _file(self, commit: str, path: str) -> bytes | None:
        try:
            return self._blob(BlobName(commit, path, None))
        except NotFoundError:
            return None


def _entry(diff: dict[str, Any]) -> Entry:
    """An empty diff may be collapsed, which older servers do not say, so it counts as missing."""
    mode = DELETED_MODE if diff["deleted_file"] else diff["b_mode"] or ""
    patch = parse_hunks(diff["diff"]) if diff["diff"].startswith("@@") else None
    return Entry(
        diff["new_path"],
        None if diff["new_file"] else diff["old_path"],
        patch,
        mode,
    )
