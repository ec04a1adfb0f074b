"""Undo spellings that hide a word from a tokenizer and not from a reader.

The tokenizer itself folds full-width letters and drops invisible characters.
"""

import re

_FOREIGN, _LATIN = (
    "аеіјкорсѕухԁһԛԝАВЕІЈКМНОРСЅТХαεικνορτυΑΒΕΙΚΜΝΟΡΤΧ",
    ("aeijkopcsyxdhqwABEIJKMHOPCSTXaeikvoptuABEIKMNOPTX"),
)
_LOOK_ALIKES = str.maketrans(_FOREIGN, _LATIN)
_MIXED_WORD = re.compile(f"(?<![^\\W\\d_])[a-zA-Z{_FOREIGN}]{{3,40}}(?![^\\W\\d_])")
_SHOUT = re.compile(r"\b[A-Z]{4,}\b")
_SPACED = re.compile(r"(?<![\w'’.%$-])[a-zA-Z]([ .*-])(?:[a-zA-Z]\1){2,20}[a-zA-Z](?![\w'’])")


def plain_letters(text: str) -> str:
    """Of the same length, with Latin letters for their look-alikes, and nothing SHOUTED."""
    return _SHOUT.sub(lambda word: word[0].lower(), latin_letters(text))


def latin_letters(text: str) -> str:
    return text if text.isascii() else _MIXED_WORD.sub(_latin, text)


def gaps(text: str) -> set[int]:
    """The offsets of the separators in w o r d s that are spelt out."""
    return {at for word in _SPACED.finditer(text) for at in range(word.start() + 1, word.end(), 2)}


def _latin(word: re.Match[str]) -> str:
    """A word with no Latin letter at all is Russian or Greek, and stays."""
    return word[0].translate(_LOOK_ALIKES) if any(map(str.isascii, word[0])) else word[0]
