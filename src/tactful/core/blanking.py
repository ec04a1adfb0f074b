"""Hide the parts of a fragment that are never judged."""

import re
from functools import lru_cache

from tactful.core import verbatim
from tactful.core.text import phrase_pattern

_WORDLIKE = [verbatim.URL, verbatim.EMAIL, verbatim.MENTION, verbatim.PATH, verbatim.BLOB]
# None starts inside a word or with a plain one, and asking that once is three times as fast.
_ANYWHERE = [verbatim.CODE_SPAN, rf"(?<![a-zA-Z])(?![a-zA-Z]{{0,20}}+\s)(?:{'|'.join(_WORDLIKE)})"]
_FENCE = r"^[ \t]*```(?![^\n]*```)(?s:.*?)(?:^[ \t]*```|\Z)"
_MARKDOWN = [
    _FENCE,
    r"^~~~\w*\r?\n(?s:.{0,5000}?)^~~~\r?$",
    r"^[ \t]*>.*",
    r"<!--(?s:.{0,2000}?)-->|<code>.{0,400}?</code>|</?[a-z]+(?: [\w-]+=[^<>]{0,400})?/?>",
    r"""(?<=\])(?:\([^()\s]{1,300}(?: "[^"\n]{0,200}")?\)|\[[\w -]{1,60}\])""",  # A link's target.
    r"""\{\{[^{}]{0,200}\}\}|^import .{1,200} from ["'].*""",
]
_TRAILER = r"(?<=\n)(?i:[a-z-]+-by|change-id|reviewed-on|cc|author):.*"
_QUOTED_SUBJECT = r'^(?:Revert ".*"|Merge (?:pull request|(?:remote-tracking )?branch) .*)'
_LONE_PATH = r"(?a:\A[\w@.:-]+/[\w@.:/-]+\Z)"
_BY_KIND = {
    "comment": [_FENCE],
    "string": [_LONE_PATH, verbatim.ESCAPE, verbatim.PLACEHOLDER],
    "identifier": [],
    "title": [_QUOTED_SUBJECT],
    "prose": _MARKDOWN,
    "review": _MARKDOWN,
    "description": [*_MARKDOWN, _TRAILER],
    "commit": [*_MARKDOWN, _TRAILER, _QUOTED_SUBJECT],
}


def blank(text: str, kind: str, allow: tuple[str, ...] = ()) -> str:
    """Put `_` and spaces over what is never judged, so that every offset stays as it was."""
    if kind == "identifier" and not allow:
        return text
    filler = " " if kind == "identifier" else "_"

    def cover(match: re.Match[str]) -> str:
        is_escape = match[0].startswith("\\")
        return (" " if is_escape else filler).ljust(len(match[0]))

    return _unjudged(kind, allow).sub(cover, text)


@lru_cache(256)
def _unjudged(kind: str, allow: tuple[str, ...]) -> re.Pattern[str]:
    phrases = [phrase_pattern(*allow)] if allow else []
    patterns = [*phrases, *_BY_KIND[kind], *([] if kind == "identifier" else _ANYWHERE)]
    return re.compile("|".join(patterns), re.MULTILINE)
