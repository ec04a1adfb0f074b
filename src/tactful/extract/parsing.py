"""One way in to the three parsers. Each is imported only for a change that needs it."""

import re
from collections.abc import Iterable

from tactful.extract.languages import Language
from tactful.extract.region import Region

_PARAGRAPH = re.compile(r"^```(?s:.*?)(?:^```|\Z)|^[^\S\n]*\S.*(?:\n[^\S\n]*\S.*)*", re.MULTILINE)
_LITERAL_BLOCK = re.compile(
    r"^(?:(?!\.\. )\S.*::|\.\. code(?:-block)?::.*)\r?\n(?P<code>(?:(?:[ \t].*)?\r?\n)+)",
    re.MULTILINE,
)


def regions(language: Language, text: str) -> list[Region]:
    """In order, without those that lie inside another."""
    outer: list[Region] = []
    for region in sorted(
        _parse(language, text), key=lambda r: (r.start, -r.end, r.role == "string")
    ):
        if not outer or region.start >= outer[-1].end:
            outer.append(region)
    return outer


def is_valid(language: Language, text: str) -> bool:
    """False if the language's grammar finds a syntax error. Only tree-sitter can tell."""
    from tactful.extract import syntax

    return language.parser != "tree-sitter" or syntax.is_valid(language.name, text)


def _parse(language: Language, text: str) -> Iterable[Region]:
    if language.parser == "tree-sitter":
        from tactful.extract import syntax

        found = syntax.regions(language.name, text)
        # YAML's grammar gives up at an error, such as a Helm chart's braces.
        if language.name == "yaml" and not syntax.is_valid("yaml", text):
            found += _parse(Language("pygments", "yaml"), text)
        return found
    if language.parser == "pygments":
        from tactful.extract import lexical

        return lexical.regions(language.name, text)
    code = (Region(*block.span("code"), "import") for block in _LITERAL_BLOCK.finditer(text))
    return [*code, *(Region(*paragraph.span(), "prose") for paragraph in _PARAGRAPH.finditer(text))]
