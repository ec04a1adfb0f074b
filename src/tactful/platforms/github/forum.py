"""The comments and reviews of a pull request."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import quote

from tactful.core.errors import ForbiddenError, NotFoundError, RejectedError
from tactful.core.findings import Edit
from tactful.platforms.github.api import GitHubApi
from tactful.platforms.interface import MARKER, Comment, LineComment, Request

_ACTIONS_BOT = "github-actions[bot]"
_THREADS = """query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
} } } }"""
_RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }"


class GitHubForum:
    def __init__(self, api: GitHubApi, repository: str, number: int) -> None:
        self._api = api
        self._repository = repository
        self._number = number
        self._root = f"/repos/{repository}"
        self._pull = f"{self._root}/pulls/{number}"
        self._conversation = f"{self._root}/issues/{number}/comments"
        self._login: str | None = None

    def comments(self) -> list[Comment]:
        reviews = (
            item for item in self._api.pages(f"{self._pull}/reviews") if item["state"] != "PENDING"
        )
        return [
            *(self._comment(item, "conversation") for item in self._api.pages(self._conversation)),
            *(self._comment(item, "line") for item in self._api.pages(f"{self._pull}/comments")),
            *(self._comment(item, "review") for item in reviews if item["body"]),
        ]

    def can_write(self, author: str) -> bool:
        try:
            found = self._api.get(f"{self._root}/collaborators/{quote(author)}/permission")
        except NotFoundError:
            return False
        return found["permission"] in ("admin", "write")

    def create(self, body: str) -> None:
        created = self._api.write("POST", self._conversation, {"body": body}, repeatable=False)
        self._login = created["user"]["login"]

    def update(self, comment: Comment, body: str) -> None:
        self._api.write("PATCH", self._address(comment), {"body": body})

    def delete(self, comment: Comment) -> None:
        self._api.write("DELETE", self._address(comment))

    def resolve(self, comments: Sequence[Comment]) -> None:
        wanted = {str(comment.id) for comment in comments}
        owner, _, name = self._repository.partition("/")
        page: dict[str, Any] = {"hasNextPage": True, "endCursor": None}
        while page["hasNextPage"]:
            found = self._api.graphql(
                _THREADS, owner=owner, name=name, number=self._number, after=page["endCursor"]
            )
            threads = found["repository"]["pullRequest"]["reviewThreads"]
            for thread in threads["nodes"]:
                opener = {str(node["fullDatabaseId"]) for node in thread["comments"]["nodes"]}
                if opener & wanted and not thread["isResolved"]:
                    self._api.graphql(_RESOLVE, id=thread["id"])
            page = threads["pageInfo"]

    def suggestion_label(self, edit: Edit) -> str | None:
        return "suggestion"

    def comment_on_lines(
        self, request: Request, comments: Sequence[LineComment], summary: str
    ) -> None:
        anchored = [_anchored(comment) for comment in comments]
        review = {
            "commit_id": request.head,
            "event": "COMMENT",
            "body": summary,
            "comments": anchored,
        }
        try:
            self._api.write("POST", f"{self._pull}/reviews", review, repeatable=False)
        except RejectedError:
            # One bad anchor sinks the whole review, and GitHub does not say which.
            for comment in anchored:
                with suppress(RejectedError):
                    alone = comment | {"commit_id": request.head}
                    self._api.write("POST", f"{self._pull}/comments", alone, repeatable=False)

    def _address(self, comment: Comment) -> str:
        return (
            f"{self._root}/{'pulls' if comment.place == 'line' else 'issues'}/comments/{comment.id}"
        )

    def _comment(
        self, item: dict[str, Any], place: Literal["conversation", "line", "review"]
    ) -> Comment:
        author, body = (item["user"] or {}).get("login", ""), item.get("body") or ""
        ours = body.startswith(MARKER) and author == self._own_login()
        thread = f"{place}-{item.get('in_reply_to_id') or item['id']}"
        return Comment(item["id"], place, body, author, ours, thread, item["html_url"])

    def _own_login(self) -> str:
        if self._login is None:
            try:
                self._login = self._api.get("/user")["login"]
            except ForbiddenError:  # Actions and App tokens are not users.
                self._login = _ACTIONS_BOT
                with suppress(RejectedError, ForbiddenError, NotFoundError):
                    login = self._api.graphql("query { viewer { login } }")["viewer"]["login"]
                    self._login = login.removesuffix("[bot]") + "[bot]"
        return self._login


def _anchored(comment: LineComment) -> dict[str, Any]:
    start = (
        {"start_line": comment.line, "start_side": "RIGHT"}
        if comment.line < comment.end_line
        else {}
    )
    return {
        "path": comment.path,
        "line": comment.end_line,
        "side": "RIGHT",
        "body": comment.body,
        **start,
    }
