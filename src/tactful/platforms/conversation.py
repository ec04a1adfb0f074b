"""What the comments on a change say: our own marks, people's words, and their dismissals."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from tactful.core.change import Message
from tactful.platforms.interface import MARKER, Comment, Request

REPORT_MARK = f"{MARKER}report -->"
REVIEW_MARK = f"{MARKER}review -->"
CLOSED_MARK = f"{MARKER}closed -->"

_LINE_MARK = re.compile(rf"{MARKER}finding (\w+) -->")
_DISMISS = re.compile(r"^[ \t]*`?/tactful[ \t]+dismiss\b(.*)", re.IGNORECASE | re.MULTILINE)
_FINGERPRINT = re.compile(r"\b[0-9a-f]{12}\b")


def line_mark(fingerprint: str) -> str:
    return f"{MARKER}finding {fingerprint} -->"


def fingerprint_of(comment: Comment) -> str | None:
    """The finding that one of our line comments is about."""
    mark = _LINE_MARK.match(comment.body) if comment.ours else None
    return mark[1] if mark else None


def reports(comments: Sequence[Comment]) -> list[Comment]:
    return [
        comment for comment in comments if comment.ours and comment.body.startswith(REPORT_MARK)
    ]


def messages(comments: Sequence[Comment], request: Request) -> list[Message]:
    return [
        Message(
            "review",
            _DISMISS.sub(r"\1", c.body),
            str(c.id),
            c.url,
            (c.author,),
            bystander=c.author != request.author,
        )
        for c in comments
        if not c.ours
    ]


def dismissed(comments: Sequence[Comment], can_write: Callable[[str], bool]) -> set[str]:
    """In reply to a line comment of ours, the command needs no fingerprint."""
    can_write = cache(can_write)
    threads = {comment.thread: found for comment in comments if (found := fingerprint_of(comment))}
    fingerprints: set[str] = set()
    for comment in comments:
        for rest in [] if comment.ours else _DISMISS.findall(comment.body):
            named = set(
                _FINGERPRINT.findall(rest.lower()) or filter(None, [threads.get(comment.thread)])
            )
            if named and comment.author and can_write(comment.author):
                fingerprints |= named
    return fingerprints
