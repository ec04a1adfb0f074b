"""Read a policy, and say exactly what is wrong with a bad one.

YAML's nodes are read by the types of the policy's fields, so a bare `off` stays a level and every
error has its line. Importing a validation library would add a third to the time of a check.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from itertools import count
from types import UnionType
from typing import Any, Literal, NamedTuple, get_args, get_origin
from unicodedata import normalize

import yaml

from tactful.core.errors import PolicyError
from tactful.policy.model import Policy
from tactful.policy.slips import runs_together, typing_slip

MAX_CHARACTERS = 200_000
MAX_VALUES = 20_000
_MAX_STARS = 4

_SEE = "`tactful policy --schema` describes every key."
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "on", "t", "y", "1"], True),
    **dict.fromkeys(["false", "no", "off", "f", "n", "0"], False),
}


def load(text: str, name: str) -> Policy:
    if len(text) > MAX_CHARACTERS:
        raise PolicyError(f"{name} is longer than {MAX_CHARACTERS:,} characters", "Shorten it.")
    file = _File(name, text.split("\n"), count())
    try:
        roots = [root for root in yaml.compose_all(text, yaml.SafeLoader) if not _is_null(root)]
    except yaml.MarkedYAMLError as error:
        raise file.error(
            error.problem_mark.line if error.problem_mark else 0,
            f"not valid YAML ({error.problem})",
            "Indent with spaces, and put quotes around values that start with * or !, or hold [.",
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise PolicyError(f"{name} is not YAML text, or is nested too deeply", _SEE) from error
    except (ValueError, OverflowError) as error:
        raise PolicyError(f"{name} has an escape that is no character", "Remove it.") from error
    for root in roots[1:]:
        raise file.error(root.start_mark.line, "a second document begins", "Remove the `---`.")
    return (
        _read(Policy, _Value(roots[0], "", roots[0].start_mark.line, file)) if roots else Policy()
    )


class _File(NamedTuple):
    name: str
    lines: list[str]
    values: Iterator[int]

    def error(self, line: int, problem: str, remedy: str) -> PolicyError:
        hint = typing_slip(self.lines[max(0, line - 1) : line + 1])
        return PolicyError(f"{self.name}, line {line + 1}: {problem}", f"{hint}{remedy}")


class _Value(NamedTuple):
    node: yaml.Node
    key: str
    line: int
    file: _File
    in_brackets: bool = False

    def child(self, node: yaml.Node, key: str, at: yaml.Node) -> "_Value":
        if next(self.file.values) > MAX_VALUES:
            raise PolicyError(
                f"{self.file.name} has over {MAX_VALUES:,} values",
                "Shorten it, or use fewer aliases.",
            )
        in_brackets = isinstance(self.node, yaml.CollectionNode) and bool(self.node.flow_style)
        return _Value(
            node, (self.key + key).lstrip("."), at.start_mark.line, self.file, in_brackets
        )

    def error(self, problem: str, remedy: str = _SEE) -> PolicyError:
        subject = f"`{self.key}`" if self.key else "the policy"
        return self.file.error(self.line, f"{subject} {problem}", remedy)


def _read(kind: Any, value: _Value) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return _read(arguments[0], value)
    if is_dataclass(kind):
        return _section(kind, value)
    if origin is dict:
        entries = _entries(value, get_args(arguments[0]))
        return {name: _read(arguments[1], item) for name, item in entries.items()}
    if origin is tuple:
        if not isinstance(value.node, yaml.SequenceNode):
            raise value.error('must be a list, such as ["a", "b"]')
        items = (value.child(node, f"[{at}]", node) for at, node in enumerate(value.node.value))
        return tuple(_read(arguments[0], item) for item in items if not _is_null(item.node))
    text = value.node.value.strip() if isinstance(value.node, yaml.ScalarNode) else None
    if origin is Literal:
        if (choice := (text or "").lower()) not in arguments:
            problem = "must be one word" if text is None else f"cannot be {choice[:60]!r}"
            raise value.error(problem, _nearest(choice, arguments))
        return choice
    return _scalar(kind, text, value)


def _scalar(kind: type, text: str | None, value: _Value) -> Any:
    if kind is str:
        if text is None:
            raise value.error("must be text (put it in quotes)")
        if value.node.tag.startswith("!"):
            raise value.error("starts with !", "Put it in quotes.")
        is_bare = isinstance(value.node, yaml.ScalarNode) and not value.node.style
        if is_bare and runs_together(text, value.in_brackets):
            raise value.error(
                f"is read as {text[:60]!r}", "If that is meant, put it in straight quotes."
            )
        if not text or re.search("[\ud800-\udfff]", text):
            raise value.error("has an escape that is no character" if text else "must not be empty")
        return text
    if kind is bool:
        if (truth := _TRUTHS.get((text or "").lower())) is None:
            raise value.error("must be true or false")
        return truth
    try:
        return kind(re.sub(r"\.0+\Z", "", text or "") if kind is int else text or "")
    except ValueError:
        example = "whole number, such as 10" if kind is int else "number, such as 0.8"
        raise value.error(f"must be a {example}") from None


def _section(kind: Any, value: _Value) -> Any:
    known = {field.name: field for field in fields(kind)}
    given = {}
    for name, item in _entries(value, list(known)).items():
        given[name] = _read(known[name].type, item)
        _check_bounds(given[name], known[name].metadata, item)
        if name in ("exclude", "paths"):
            given[name] = _patterns(given[name], item)
    for name, field in known.items():
        if name not in given and field.default is MISSING and field.default_factory is MISSING:
            raise value.child(value.node, f".{name}", value.node).error("is missing")
    try:
        return kind(**given)
    except ValueError as error:
        raise value.error(str(error)) from error


def _entries(value: _Value, names: Sequence[str]) -> dict[str, _Value]:
    """A key with no value means its default, but a misspelled one is still an error."""
    if not isinstance(value.node, yaml.MappingNode):
        raise value.error("must be a mapping of keys to values", f"Its keys: {', '.join(names)}.")
    entries = {}
    for key, node in value.node.value:
        name = key.value[:60].lower() if isinstance(key, yaml.ScalarNode) else "?"
        item = value.child(node, f".{name}", key)
        if name not in names:
            raise item.error("is not a key", _nearest(name, names))
        if name in entries:
            raise item.error("is given twice", "Merge the two.")
        entries[name] = item
    return {name: item for name, item in entries.items() if not _is_null(item.node)}


def _check_bounds(number: Any, bounds: Mapping[str, int], value: _Value) -> None:
    if "ge" in bounds and not number >= bounds["ge"]:
        raise value.error(f"must be greater than or equal to {bounds['ge']}")
    if "le" in bounds and number > bounds["le"]:
        raise value.error(f"must be less than or equal to {bounds['le']}")


def _patterns(written: Sequence[str], value: _Value) -> tuple[str, ...]:
    from pathspec import GitIgnoreSpec

    patterns = tuple(re.sub(r"\A(!?)\./", r"\1/", pattern) for pattern in written)
    if any(re.search(r"\\\w|[\0-\x1f]", pattern) for pattern in patterns):
        raise value.error("has a backslash in a path", "Use / between folders, on Windows too.")
    for names in (pattern.split("/") for pattern in patterns):  # Each multiplies a match's time.
        if max(names.count("**"), *(name.count("*") for name in names)) > _MAX_STARS:
            raise value.error(
                f"has over {_MAX_STARS} `*` in a name, or `**` in a path", "Use fewer."
            )
    try:
        GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise value.error(f"has a bad pattern ({error})", "Use gitignore syntax.") from error
    return patterns


def _is_null(node: yaml.Node) -> bool:
    return str(node.tag).endswith(":null")


def _nearest(given: str, names: Sequence[str]) -> str:
    from difflib import get_close_matches

    if given in ("false", "no", "none", "off"):
        given = "never" if "never" in names else "off"
    nearest = get_close_matches(normalize("NFKC", given[:60]), names, n=1, cutoff=0.3)
    return (
        "".join(f"Did you mean `{name}`? " for name in nearest) + f"Valid here: {', '.join(names)}."
    )
