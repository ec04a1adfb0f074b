"""Find regions with tree-sitter and one query file a language.

A query captures `@comment`, `@docstring`, `@string`, `@prose` and `@identifier` (a definition).
`@import` marks text to leave alone. `@scope` encloses a symbol, named by the same match's
`@owner` and `@identifier`. `@inject.LANGUAGE` is parsed again as that language.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module, resources
from typing import cast, get_args

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from tactful.extract.region import Region, Role

_ROLES = frozenset(get_args(Role))
_ENTRY_POINTS = {"php": "language_php", "typescript": "language_typescript", "tsx": "language_tsx"}
_QUERIES = {
    "cpp": ("c", "cpp"),
    "javascript": ("ecma", "jsx", "javascript"),
    "typescript": ("ecma", "typescript"),
    "tsx": ("ecma", "jsx", "typescript"),
}
_INJECTION_DEPTH = 2
_SYMBOL_DEPTH = 6


@cache
def _grammar(name: str) -> Language:
    module = import_module(f"tree_sitter_{'typescript' if name == 'tsx' else name}")
    return Language(getattr(module, _ENTRY_POINTS.get(name, "language"))())


@cache
def _query(name: str) -> Query:
    folder = resources.files(__package__) / "queries"
    parts = ((folder / f"{part}.scm").read_text("utf-8") for part in _QUERIES.get(name, [name]))
    return Query(_grammar(name), "\n".join(parts))


def regions(name: str, text: str) -> list[Region]:
    source = text.encode()
    found = list(_byte_regions(name, source, 0, _INJECTION_DEPTH))
    if len(source) == len(text):
        return found
    characters = {0: 0}
    previous = 0
    for offset in sorted({at for region in found for at in region[:2]}):
        characters[offset] = characters[previous] + len(source[previous:offset].decode())
        previous = offset
    return [Region(characters[r.start], characters[r.end], r.role, r.symbol) for r in found]


def is_valid(name: str, text: str) -> bool:
    return not _tree(name, text.encode()).has_error


def _tree(name: str, source: bytes) -> Node:
    """Kotlin's scanner never returns from an annotation that ends the input, as a hunk's may."""
    return (
        Parser(_grammar(name)).parse(source if source.endswith(b"\n") else source + b"\n").root_node
    )


def _byte_regions(name: str, source: bytes, base: int, depth: int) -> Iterator[Region]:
    captured: list[tuple[Node, str, str]] = []
    for _, match in QueryCursor(_query(name)).matches(_tree(name, source)):
        label = ""
        if "scope" in match:
            names = match.get("owner", []) + match.get("identifier", [])
            label = ".".join(source[node.start_byte : node.end_byte].decode() for node in names)
        captured += [(node, role, label) for role, nodes in match.items() for node in nodes]
    captured.sort(key=lambda item: (item[0].start_byte, -item[0].end_byte))

    scopes: list[tuple[int, str]] = []
    for node, role, label in captured:
        start, end = node.byte_range
        if end > len(source):
            start, end = min(start, len(source)), len(source)
        while scopes and scopes[-1][0] <= start:
            scopes.pop()
        if role == "scope":
            scopes.append((end, label))
        elif role in _ROLES:
            symbol = ".".join(scope for _, scope in scopes[-_SYMBOL_DEPTH:]) or None
            yield Region(base + start, base + end, cast(Role, role), symbol)
        elif role.startswith("inject.") and depth:
            inner = role.removeprefix("inject.")
            yield from _byte_regions(inner, source[start:end], base + start, depth - 1)
