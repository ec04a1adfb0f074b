"""Find regions with Pygments, for the languages that have no grammar here."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, String

from tactful.extract.region import Region, Role

_IMPORT_LINE = re.compile(
    r"[ \t]*[@#]?(?:import|export|include|require|use|part|library|source)\b[\w\s(]*"
)
_NOT_WORDING = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang, String.Regex, String.Symbol)


def regions(lexer: str, text: str) -> Iterator[Region]:
    current: Region | None = None
    symbol = None
    after_keyword = False
    token: Any
    for start, token, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text + "\n"):
        role = _role(token, after_keyword)
        end = min(start + len(value), len(text))
        if value.strip(" \t"):
            after_keyword = token[:1] == Keyword
        if role == "identifier":
            symbol = value
        # Lexers cut one literal into many tokens: quotes, escapes, lines.
        if current and current.end == start and current.role in (role, "import" if role else ""):
            current = current._replace(end=end)
        elif role:
            if current:
                yield current
            before = text[max(0, start - 120) : start].rpartition("\n")[2]
            imported = role == "string" and _IMPORT_LINE.fullmatch(before)
            current = Region(start, end, "import" if imported else role, symbol)
    if current:
        yield current


@cache
def _role(token: Any, after_keyword: bool) -> Role | None:
    if any(token in kind for kind in _NOT_WORDING):
        return None
    if token in Comment or token in String.Doc:
        return "comment"
    if token in String:
        return "string"
    if after_keyword and (token in Name.Function or token in Name.Class):
        return "identifier"
    return None
