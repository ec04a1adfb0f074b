"""What a word processor or a Chinese keyboard puts in the place of YAML's own punctuation."""

import re
from collections.abc import Sequence

_SLIPS = {
    "[“”‘’]": "a curly quote, where YAML needs a straight one",
    "：": "a full-width colon, where YAML needs `: `",
    "[，、]": "a Chinese comma, where YAML needs `,`",
    "[\t\xa0\u3000]": "a tab or a special space, where YAML needs plain spaces",
    r"^[\s-]*\w+:\S": "a colon with no space after it",
}
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|(?<!\S)#.*""")


def typing_slip(lines: Sequence[str]) -> str:
    """A sentence on a slip in the lines at an error, with a space after it, or nothing."""
    bare = _QUOTED.sub('""', "\n".join(lines))
    found = (slip for pattern, slip in _SLIPS.items() if re.search(pattern, bare, re.MULTILINE))
    return next((f"Here there is {slip}. " for slip in found), "")


def runs_together(text: str, in_brackets: bool) -> bool:
    """Whether an unquoted value holds what was probably meant to enclose or end it."""
    return text.startswith(("“", "‘")) or (in_brackets and re.search("[，、：]", text) is not None)
