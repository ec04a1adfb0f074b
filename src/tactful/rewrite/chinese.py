"""Candidates for a Chinese or mixed passage: the tagger's, then plain deletion."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from tactful.core.text import HAN, Splice, split_at
from tactful.inference.folder import ModelFolder
from tactful.inference.tagger import MAX_CHARACTERS, Tagger
from tactful.rewrite import deletion
from tactful.rewrite.masking import Passage, locked

_MAX_TAGGED = 4
_KEPT = 2
"""How many marked characters may stay, when the model is unsure."""
_STOPS = "，,。！!？?；;：:、"
_CLAUSE = re.compile(f"[{HAN}]+")
_WORD = re.compile(rf"[{HAN}a-zA-Z0-9`」”）]")


class Chinese:
    def __init__(self, folder: ModelFolder) -> None:
        self._tagger = Tagger(folder)

    def candidates(self, passage: Passage) -> Iterator[str]:
        text = passage.text
        # Two spans in one clause mostly mean that the detector has cut through a word.
        is_split = any(_CLAUSE.fullmatch(part) for part in split_at(text, passage.spans)[2:-1:2])
        if len(text) <= MAX_CHARACTERS and not is_split:
            sure, options = self._tagger.read(text, passage.spans, locked(passage))
            # An edit may move a word, as "slow as a dog" does in becoming "very slow".
            if sure and (len(sure) > len(passage.spans) or all(_fits(text, edit) for edit in sure)):
                yield _edited(text, sure)
            fitting = [
                [
                    e
                    for e in part
                    if _fits(text, e) and e.start <= start + _KEPT and e.end >= end - 1
                ]
                for part, (start, end) in zip(options, passage.spans, strict=True)
            ]
            for edits in islice(product(*fitting), _MAX_TAGGED):
                yield _edited(text, edits)
        if (shorter := deletion.from_chinese(text, passage.spans)) is not None:
            yield shorter


def _fits(text: str, edit: Splice) -> bool:
    """A clause that loses its end needs a new predicate, and one that goes on needs none."""
    gone = text[edit.start : edit.end]
    goes_on = _WORD.match(gone[-1:]) and _WORD.match(text[edit.end :].lstrip(" "))
    if edit.words:
        return not goes_on or edit.words.endswith("的") or len(edit.words) == 1
    return bool(goes_on) or not (_WORD.match(text[: edit.start][-1:]) and _WORD.match(gone))


def _edited(text: str, edits: Sequence[Splice]) -> str:
    for start, end, words in reversed(edits):
        before, gone, after = text[:start] + words, text[start:end], text[end:]
        if not before.strip():
            after = after.lstrip(f"{_STOPS} ")
        elif not words and before.rstrip()[-1] in _STOPS and not after.strip(f"{_STOPS} "):
            before, after = (
                before.rstrip("，,、；; "),
                "。" * (after == "。" and before[-1] != "。"),
            )
        elif not words and before.rstrip()[-1] in _STOPS:
            after = after.lstrip(f"{_STOPS} ")
        elif gone and gone[-1] in _STOPS and _WORD.match(before[-1]) and _WORD.match(after):
            before += gone[-1]
        elif before.endswith(" "):
            after = after.lstrip(" ")
        text = before + after
    return text.strip()
