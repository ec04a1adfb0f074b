"""What `tactful ci` needs from a platform."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from tactful.core.change import Change, Message, Screen
from tactful.core.findings import Edit, Status

MARKER = "<!-- tactful:"
"""Opens every comment of ours. Anyone can type it, so the author must match too."""
Progress = Status | Literal["pending"]


@dataclass(frozen=True)
class Request:
    """A pull request, merge request or push, as it is at one moment."""

    head: str
    base: str
    title: str = ""
    description: str = ""
    author: str = ""
    labels: frozenset[str] = frozenset()
    url: str | None = None

    def messages(self) -> list[Message]:
        texts = [Message("title", self.title), Message("description", self.description)]
        return [
            Message(m.kind, m.text, url=self.url, authors=(self.author,)) for m in texts if m.text
        ]


@dataclass(frozen=True)
class Comment:
    id: int
    place: Literal["conversation", "line", "review"]
    body: str
    author: str
    ours: bool
    thread: str
    """The same for a comment and its replies."""
    url: str | None = None


@dataclass(frozen=True)
class LineComment:
    fingerprint: str
    path: str
    line: int
    end_line: int
    body: str


class Source(Protocol):
    def request(self) -> Request:
        """Asked anew at each call."""

    def trusted_file(self, path: str) -> bytes | None:
        """A file on the target's default branch, always at the same commit. None if absent."""

    def proposed_file(self, request: Request, path: str) -> bytes | None:
        """A file as the change has it."""

    def change(self, request: Request, screen: Screen) -> Change: ...

    def link(self, request: Request, path: str, line: int) -> str: ...


class Forum(Protocol):
    """The conversation on a pull or merge request."""

    def comments(self) -> list[Comment]:
        """Oldest first."""

    def can_write(self, author: str) -> bool: ...

    def create(self, body: str) -> None: ...

    def update(self, comment: Comment, body: str) -> None: ...

    def delete(self, comment: Comment) -> None: ...

    def resolve(self, comments: Sequence[Comment]) -> None:
        """Resolve the threads that these line comments open."""

    def suggestion_label(self, edit: Edit) -> str | None:
        """What follows the fence of a suggestion. None if this edit cannot be offered here."""

    def comment_on_lines(
        self, request: Request, comments: Sequence[LineComment], summary: str
    ) -> None:
        """Post each comment whose line the platform accepts."""


@dataclass(frozen=True)
class Target:
    """A change, and the places where its review can go."""

    source: Source
    forum: Forum | None = None
    set_status: Callable[[str, Progress, str, str], bool] | None = None
    """Takes a commit, its status, a title and a summary. False if the token may not."""
    may_comment: bool = True
