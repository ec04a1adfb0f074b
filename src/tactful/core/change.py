"""What a source hands to the pipeline, and the fragments that are cut from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tactful.core.text import Span

Kind = Literal[
    "comment", "string", "identifier", "prose", "commit", "title", "description", "review"
]

MAX_FILE_BYTES = 5_000_000
MAX_MESSAGE_CHARACTERS = 1_000_000

OWN_FILE = "policy file"
"""The reason given for the policy and its template. They are listed even when deleted."""

Screen = Callable[[str], str | None]
"""Gives the reason to leave a path out, or None. Sources ask before they fetch a file."""


@dataclass(frozen=True)
class Excerpt:
    """Consecutive lines of a file. As in git, only a line feed ends a line."""

    text: str
    first_line: int = 1


@dataclass(frozen=True)
class FileChange:
    path: str
    excerpts: tuple[Excerpt, ...]
    added: frozenset[int] | None = None
    """The lines to judge. None means all of them."""
    whole: bool = True
    """Whether the one excerpt is the entire file, rather than each being a hunk."""
    bom: str | None = None
    """Empty or U+FEFF for a UTF-8 file that a platform's suggestion can edit; otherwise None."""


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str
    unread: bool = False
    """True if this should have been read, so that the result cannot be a plain pass."""


class RawFile(NamedTuple):
    """A file as it was fetched. A worker decodes it, so `decoded` can be pickled."""

    path: str
    size: int
    decoded: Callable[[], FileChange | Skipped]


@dataclass(frozen=True)
class Message:
    """A text outside any file."""

    kind: Kind
    text: str
    ref: str | None = None
    """A commit's hash or a review comment's id."""
    url: str | None = None
    authors: tuple[str, ...] = ()
    """Every name by which the writer is known: login, name, e-mail address."""
    bystander: bool = False
    """Written by someone other than the change's author."""


@dataclass(frozen=True)
class Change:
    files: Iterable[RawFile | Skipped] = ()
    """Read one at a time, so that a large change need not fit in memory."""
    messages: Sequence[Message] = ()
    committed: bool = False
    """Whether all of the files' added lines come from the commits in `messages`."""


@dataclass(frozen=True)
class Fragment:
    """A piece of wording, without its comment markers or quotes."""

    text: str
    kind: Kind
    path: str | None = None
    starts: tuple[tuple[int, int], ...] = ()
    """For each line of the text, its line (from 1) and column (from 0) in the file."""
    symbol: str | None = None
    ref: str | None = None
    url: str | None = None
    bystander: bool = False

    @property
    def line(self) -> int | None:
        return self.starts[0][0] if self.starts else None

    @property
    def end_line(self) -> int | None:
        return self.starts[-1][0] if self.starts else None

    def position(self, offset: int) -> tuple[int, int]:
        """The file's line and column for an offset into the text."""
        line, column = self.starts[self.text.count("\n", 0, offset)]
        return line, column + offset - (self.text.rfind("\n", 0, offset) + 1)

    def lines(self, span: Span) -> tuple[int, int]:
        """The first and last line of the file that a span covers."""
        return self.position(span[0])[0], self.position(span[1])[0]


class Extraction(NamedTuple):
    """What one file or message adds."""

    fragments: list[Fragment]
    exemptions: int
    """How many ignore directives."""
