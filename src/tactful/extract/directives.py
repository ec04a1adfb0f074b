"""`tactful: ignore`, which exempts its own line or, standing alone, the next."""

import re

_DIRECTIVE = re.compile(r"(?<![`\w])tactful[ \t]*:[ \t]*ignore(?![`\w])", re.IGNORECASE)
_WORD = re.compile(r"\w")


def has_directive(text: str) -> bool:
    return "tactful" in text.lower() and _DIRECTIVE.search(text) is not None


def reach(line: str) -> int:
    """How many lines, from this one on, a directive in this line exempts."""
    directive = _DIRECTIVE.search(line)
    if not directive:
        return 0
    return 1 if _WORD.search(line, 0, directive.start()) else 2
