"""The Python API. The models load at the first call and stay loaded."""

from os import PathLike, fspath
from pathlib import Path
from typing import get_args

from tactful.app import policies, process, wiring
from tactful.core.change import Change, Kind, Message
from tactful.core.errors import InputError
from tactful.core.findings import Finding, Review
from tactful.pipeline import Pipeline
from tactful.platforms.local import texts

OptionalPath = str | PathLike[str] | None


def check_text(
    text: str,
    kind: Kind = "comment",
    *,
    policy: OptionalPath = None,
    adapter: OptionalPath = None,
    rewrite: bool = True,
) -> Finding | None:
    """The finding on one text, or None if it is clean. Its spans index `text` as given."""
    if kind not in get_args(Kind):
        raise InputError(
            f"{kind!r} is not a kind of text", f"Use one of: {', '.join(get_args(Kind))}."
        )
    review = _pipeline(policy, adapter, rewrite).review(Change(messages=[Message(kind, text)]))
    if review.skipped:
        raise InputError(f"The text is {review.skipped[0].reason}", "Split it.")
    return next(iter(review.findings), None)


def check_diff(
    diff: str | bytes,
    *,
    policy: OptionalPath = None,
    adapter: OptionalPath = None,
    rewrite: bool = True,
) -> Review:
    """The review of a unified diff, from its hunks alone. No file that it names is opened."""
    process.start_parser()
    pipeline = _pipeline(policy, adapter, rewrite)
    data = diff.encode(errors="replace") if isinstance(diff, str) else diff
    return pipeline.review(texts.from_diff(data, None, pipeline.screen))


def _pipeline(policy: OptionalPath, adapter: OptionalPath, rewrite: bool) -> Pipeline:
    folder = fspath(adapter) if adapter else None
    if policy:
        found = policies.local(Path.cwd(), fspath(policy), folder)
    else:
        found = policies.find(lambda _: None, None, folder)
    return wiring.pipeline(found, rewrite=rewrite)
