"""A team's own terms: find them, and put the team's wording in their place."""

import re
from collections.abc import Iterator, Sequence

from tactful.core.blanking import blank
from tactful.core.change import Fragment
from tactful.core.findings import LEVELS, Detection, Level
from tactful.core.text import Span, phrase_pattern
from tactful.policy.model import DeniedTerm


class Denied:
    def __init__(self, terms: Sequence[DeniedTerm]) -> None:
        self._terms = terms
        self._pattern = re.compile(phrase_pattern(*(term.term for term in terms), numbered=True))

    def detections(
        self, fragment: Fragment, allow: tuple[str, ...]
    ) -> list[tuple[Detection, Level]]:
        return [
            (Detection(1.0, (span,), "denied", LEVELS.index(term.level) + 1), term.level)
            for span, term in self._matches(fragment, allow)
        ]

    def substitute(self, fragment: Fragment, allow: tuple[str, ...]) -> str | None:
        """The text with each term replaced. None if one of them has no suggestion."""
        parts: list[str] = []
        at = 0
        for (start, end), term in self._matches(fragment, allow):
            if term.suggest is None:
                return None
            parts += fragment.text[at:start], _cased_like(fragment, (start, end), term.suggest)
            at = end
        return "".join(parts) + fragment.text[at:]

    def _matches(
        self, fragment: Fragment, allow: tuple[str, ...]
    ) -> Iterator[tuple[Span, DeniedTerm]]:
        if self._terms:
            for match in self._pattern.finditer(blank(fragment.text, fragment.kind, allow)):
                yield match.span(), self._terms[int(str(match.lastgroup)[1:])]


def _cased_like(fragment: Fragment, span: Span, words: str) -> str:
    original = fragment.text[span[0] : span[1]]
    if fragment.kind == "identifier":
        first, *rest = re.findall(r"\w+", words) or [""]
        camel = "_" not in fragment.text and not original.isupper()
        words = first + "".join(word.capitalize() if camel else f"_{word}" for word in rest)
    if original.isupper():
        return words.upper()
    return words[:1].upper() + words[1:] if original[0].isupper() else words
