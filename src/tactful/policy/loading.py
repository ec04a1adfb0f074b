"""Read a policy, and say exactly what is wrong with a bad one."""

import re
from difflib import get_close_matches
from itertools import count
from typing import Any

import yaml
from pathspec import GitIgnoreSpec
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from tactful.core.errors import PolicyError
from tactful.policy.model import Policy

MAX_CHARACTERS = 200_000
MAX_VALUES = 20_000
Place = tuple[str | int, ...]

_ADAPTER = TypeAdapter(Policy)
_CHOICES = {"categories", "kinds", "comment", "language", "level", "accept"}
_SEE = "`tactful policy --schema` describes every key."
_PLAIN_WORDS = {
    "tuple_type": 'must be a list, such as ["a", "b"]',
    "dict_type": "must be a mapping of names to levels",
    "dataclass_type": "must be a mapping of keys to values",
    "string_type": "must be text (put it in quotes)",
    "string_too_short": "must not be empty",
    "missing": "is missing",
}


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_ADAPTER.json_schema()}


def dump(policy: Policy) -> dict[str, Any]:
    return dict(_ADAPTER.dump_python(policy, mode="json"))


def load(text: str, name: str) -> Policy:
    if len(text) > MAX_CHARACTERS:
        raise PolicyError(f"{name} is longer than {MAX_CHARACTERS:,} characters", "Shorten it.")
    reader = _Reader(name)
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        data = reader.value(root, ()) if root else None
        policy = _ADAPTER.validate_python({} if data is None else data)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise PolicyError(
            f"{name}, line {line}: not valid YAML ({error.problem})",
            "Indent with spaces, and put quotes around patterns that start with * or !.",
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise PolicyError(f"{name} is not YAML text, or is nested too deeply", _SEE) from error
    except ValidationError as error:
        raise reader.explain(error.errors()[0]) from error
    except (ValueError, OverflowError) as error:
        raise PolicyError(f"{name} has an escape that is no character", "Remove it.") from error
    patterns: dict[Place, tuple[str, ...]] = {("exclude",): policy.exclude}
    patterns |= {("overrides", at, "paths"): item.paths for at, item in enumerate(policy.overrides)}
    for place, lines in patterns.items():
        try:
            GitIgnoreSpec.from_lines(lines)
        except (ValueError, re.error) as error:
            raise reader.error(
                place, f"has a bad pattern ({error})", "Use gitignore syntax."
            ) from error
    return policy


class _Reader:
    """Keeps every scalar as text, so that a bare `off` stays a level, and notes each key's line."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines: dict[Place, int] = {(): 1}
        self._values = count()

    def value(self, node: yaml.Node, place: Place) -> Any:
        if next(self._values) > MAX_VALUES:
            raise PolicyError(
                f"{self._name} has over {MAX_VALUES:,} values", "Shorten it, or use fewer aliases."
            )
        self._lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            items = (self.value(item, (*place, at)) for at, item in enumerate(node.value))
            return [item for item in items if item is not None]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if node.tag.endswith(":null"):
            return None
        return node.value.lower() if _CHOICES.intersection(place) else node.value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        mapping = {}
        for key_node, value_node in node.value:
            key = str(key_node.value).lower()
            self._lines[*place, key] = key_node.start_mark.line + 1
            if key in mapping:
                raise self.error((*place, key), "is given twice", "Merge the two.")
            mapping[key] = self.value(value_node, (*place, key))
        # A key with no value means its default, but a misspelled one is still an error.
        known = _names(place)
        return {
            key: value for key, value in mapping.items() if value is not None or key not in known
        }

    def explain(self, detail: ErrorDetails) -> PolicyError:
        place = detail["loc"]
        if detail["type"] == "unexpected_keyword_argument" or place[-1:] == ("[key]",):
            place = (
                place[:-1] if place[-1] == "[key]" and detail["type"] == "literal_error" else place
            )
            return self.error(place, "is not a key", _nearest(str(place[-1]), _names(place[:-1])))
        if detail["type"] == "literal_error":
            given = str(detail["input"])[:60]
            return self.error(place, f"cannot be {given!r}", _nearest(given, _names(place)))
        message = detail["msg"].removeprefix("Value error, ").replace("Input should", "must")
        return self.error(place, _PLAIN_WORDS.get(detail["type"], message), _SEE)

    def error(self, place: Place, problem: str, remedy: str) -> PolicyError:
        line = next(
            self._lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in self._lines
        )
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        subject = f"`{key.lstrip('.')}`" if place else "the policy"
        return PolicyError(f"{self._name}, line {line}: {subject} {problem}", remedy)


_SCHEMA = schema()


def _names(place: Place) -> list[str]:
    """The keys, or the choices, that are valid at a place."""
    node = _SCHEMA
    for part in place:
        if isinstance(part, int):
            node = node.get("items", {})
        else:
            node = node.get("properties", {}).get(part) or node.get("additionalProperties") or {}
        node = _SCHEMA["$defs"].get(node.get("$ref", "").rpartition("/")[2], node)
    return list(node.get("properties") or node.get("propertyNames", node).get("enum", []))


def _nearest(given: str, names: list[str]) -> str:
    if given in ("false", "no", "none", "off"):
        given = "never" if "never" in names else "off"
    (nearest,) = get_close_matches(given, names, n=1, cutoff=0)
    return f"Did you mean `{nearest}`? Valid here: {', '.join(names)}."
