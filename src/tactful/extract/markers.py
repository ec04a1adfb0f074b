"""Take the comment markers and quotes off a region, leaving one span for each of its lines."""

import re

from tactful.core.text import Span, trim
from tactful.extract.region import Region

_COMMENT_OPEN = re.compile(
    r"""\s*(?:/\*+!?<?(?:[ ]+\*+(?!\S))?|//[/!]*<?|<!--+
    |<\#|\#[=|]|\#+['!:]?|--\[=*\[|--+|\(\*+|\{-|\{\#|=begin
    |;+|%+|\"\"\"|'+|::|@?(?i:rem)\b|[!"])""",
    re.VERBOSE,
)
_COMMENT_CLOSE = re.compile(r"""(?:(?<!\*)\*+[/)]|-->|\]=*\]|-\}|[=|]\#|\#[>}]|=end|\"\"\")\s*\Z""")
_LAST_OF_A_CLOSE = tuple('/)>]}#d"')
_GUTTER = re.compile(r"\*+(?!\S)")
_QUOTE_OPEN = re.compile(
    r"""[a-zA-Z@$]{0,3}(?P<hashes>\#*)(?P<quote>\"\"\"|'''|["'`])|[|>][-+]?(?=\r?\n)"""
)


def wording(text: str, region: Region) -> list[Span]:
    start, end = trim(text, (region.start, region.end))
    marker = ""
    if region.role == "comment":
        if opening := _COMMENT_OPEN.match(text, start, end):
            start, marker = opening.end(), opening[0]
        if text.endswith(_LAST_OF_A_CLOSE, start, end) and (
            closing := _COMMENT_CLOSE.search(text, start, end)
        ):
            end, marker = closing.start(), ""
    elif region.role in ("string", "docstring") and (quote := _QUOTE_OPEN.match(text, start, end)):
        closer = (quote["quote"] or "") + (quote["hashes"] or "")
        if text.endswith(closer, quote.end(), end):
            start, end = quote.end(), end - len(closer)

    lines: list[Span] = []
    for line in text[start:end].split("\n"):
        words, stop = line.strip(), start + len(line.rstrip() or line)
        if region.role == "comment" and lines:
            gutter = _GUTTER.match(words)
            words = (words[gutter.end() :] if gutter else words.removeprefix(marker)).lstrip()
        lines.append((stop - len(words), stop))
        start += len(line) + 1
    return lines
