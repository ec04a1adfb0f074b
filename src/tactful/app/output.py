"""Read what the user hands over, and write results where they ask."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from tactful.app.policies import FoundPolicy
from tactful.core.errors import InputError
from tactful.core.findings import Contribution, Review
from tactful.report import machine, terminal
from tactful.report.escaping import printable, to_json
from tactful.report.phrases import Phrases

Words = list[Contribution] | None
MAX_INPUT_BYTES = 200_000_000
_JSON_FORMATS = {
    "json": machine.as_json,
    "sarif": machine.as_sarif,
    "codequality": machine.as_code_quality,
}


def read_input(name: str) -> bytes:
    """A file, or standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb") as stream:
            data = stream.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}", "Check the path.") from error
    if len(data) > MAX_INPUT_BYTES:
        raise InputError(f"The input is larger than {MAX_INPUT_BYTES // 1_000_000} MB", "Split it.")
    return data


def render(
    review: Review, found: FoundPolicy, form: str, *, colour: bool = False, words: Words = None
) -> str:
    """`words` explain a single text, in the formats `text` and `json`."""
    phrases = Phrases(found.policy.report.language)
    if form == "json" and words is not None:
        return to_json(
            machine.as_json(review, phrases) | {"explanation": machine.as_words(words)}, indent=2
        )
    if form in _JSON_FORMATS:
        return to_json(_JSON_FORMATS[form](review, phrases), indent=2)
    if form == "text":
        table = terminal.render_words(words, phrases) if words else ""
        return table + terminal.render(review, phrases, colour)

    from tactful.report import markdown

    return markdown.render(review, markdown.Page(phrases, found.template))


def deliver(review: Review, found: FoundPolicy, options: Namespace, words: Words = None) -> int:
    """Write the review as the options ask, and return the exit code."""
    colour = wants_colour() and not options.output
    write(render(review, found, options.format, colour=colour, words=words), options.output)
    return {"pass": 0, "warn": int(options.warn_exit_code), "fail": 1}[review.status]


def wants_colour() -> bool:
    wanted = sys.stdout.isatty() or os.environ.get("FORCE_COLOR")
    return bool(wanted) and not os.environ.get("NO_COLOR")


def write(text: str, target: str | Path | None, *, append: bool = False) -> None:
    if target in (None, "-"):
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    try:
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        with open(target, "a" if append else "w", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}", "Choose a path that can be written."
        ) from error


def log(message: str) -> None:
    print(f"tactful: {printable(message)}", file=sys.stderr)
