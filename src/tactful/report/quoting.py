"""The part of a finding that is worth showing, on one line."""

import re
from dataclasses import dataclass

from tactful.core.findings import Finding
from tactful.core.text import overlaps, sentences, split_at, within

_SHOW_WHOLE = 160
_MAX_PART = 160
_MAX_PARTS = 13
_MAX_REWRITE = 600


@dataclass(frozen=True)
class Quote:
    parts: list[str]
    """The odd ones are the marked words."""
    rewrite: str | None
    line: int | None
    """Where the first marked word is."""

    @property
    def text(self) -> str:
        return "".join(self.parts)


def quote(finding: Finding) -> Quote:
    """A short text whole; of a long one, the sentences from the first marked word to the last."""
    text, spans, rewrite = finding.fragment.text, finding.detection.spans, finding.rewrite
    start, end = 0, len(text)
    if len(text) > _SHOW_WHOLE:
        marked = [
            sentence for sentence in sentences(text) if overlaps(sentence, [spans[0], spans[-1]])
        ]
        start, end = (marked[0][0], marked[-1][1]) if marked else (start, end)
    if rewrite:
        rewrite = rewrite.removeprefix(text[:start].strip()).removesuffix(text[end:].strip())
        rewrite = _shorten(rewrite.strip(), _MAX_REWRITE)
    parts = [
        _shorten(part, _MAX_PART) for part in split_at(text[start:end], within(spans, (start, end)))
    ]
    if len(parts) > _MAX_PARTS:
        parts = [*parts[: _MAX_PARTS - 1], " …"]
    line = finding.fragment.lines(spans[0])[0] if finding.fragment.starts else None
    return Quote(parts, rewrite, line)


def _shorten(text: str, limit: int) -> str:
    text = re.sub(r"[ \t\r\n]+", " ", text)
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"
