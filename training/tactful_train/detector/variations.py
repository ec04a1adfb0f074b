"""Change a written row in ways that must not change its verdict."""

import random
import re
from dataclasses import replace

from tactful.core.text import has_han, overlaps
from tactful_train.data.rows import Row

_WORD = re.compile(r"[a-zA-Z]{4,}")
_DIGITS = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "u": "*v", "t": "7", "l": "1"}


def anywhere(row: Row, rng: random.Random) -> Row:
    """What is rude in a review is rude in a comment too. Only mild grumbling in reviews passes."""
    is_lenient = row.severity == 1 and row.kind != "review"
    if row.kind == "identifier" or is_lenient or rng.random() < 0.65:
        return row
    return replace(row, kind="comment" if row.kind == "review" else "review")


def buried(row: Row, sentences: list[Row], rng: random.Random) -> Row:
    """Beside a real sentence, which must neither hide nor make a finding."""
    candidates = rng.choices(sentences, k=40)
    alike = (other for other in candidates if has_han(other.text) == has_han(row.text))
    neighbour = next(alike, candidates[0]).text
    if rng.random() < 0.5:
        return replace(row, text=f"{row.text}\n{neighbour}")
    shift = len(neighbour) + 1
    spans = [(start + shift, end + shift) for start, end in row.spans or []]
    return replace(row, text=f"{neighbour}\n{row.text}", spans=spans)


def misspelt(row: Row, rng: random.Random) -> Row:
    """With one word disguised, mistyped or capitalized. Clean rows get the same treatment."""
    words = [
        word
        for word in _WORD.finditer(row.text)
        if not row.toxic or overlaps(word.span(), row.spans or [])
    ]
    if not words:
        return row
    word = rng.choice(words)
    old, at = word[0], rng.randrange(1, len(word[0]) - 1)
    new = rng.choice(
        [
            old[:at] + rng.choice(_DIGITS.get(old[at], old[at])) + old[at + 1 :],
            "".join(_DIGITS[c][0] if c in "aeio" else c for c in old),
            old[:at] + old[at + 1] + old[at] + old[at + 2 :],
            old.capitalize(),
        ]
    )
    return replace(row, text=row.text[: word.start()] + new + row.text[word.end() :])
