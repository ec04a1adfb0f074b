"""The edits that turn a text into its rewrite, and how well two sets of edits agree."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from tactful.core.text import Splice
from tactful_train.evaluation import metrics

_ATOM = re.compile(r"[a-zA-Z0-9']+|.", re.DOTALL)


def between(text: str, rewrite: str) -> list[Splice]:
    """By words in English, and by characters in Chinese."""
    old, new = _ATOM.findall(text), _ATOM.findall(rewrite)
    return [
        Splice(len("".join(old[:a])), len("".join(old[:b])), "".join(new[c:d]))
        for action, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if action != "equal"
    ]


def agreement(triples: Iterable[tuple[str, str, str]]) -> dict[str, float]:
    """For (text, candidate, reference): precision and recall of words taken out and put in."""
    hits = made = wanted = 0
    for text, candidate, reference in triples:
        ours, theirs = _changes(text, candidate), _changes(text, reference)
        hits, made, wanted = hits + len(ours & theirs), made + len(ours), wanted + len(theirs)
    return metrics.from_counts(hits, made, wanted)


def _changes(text: str, rewrite: str) -> set[int | str]:
    """The offset of each word taken out, and each word put in. Case and punctuation are ignored."""
    changes: set[int | str] = set()
    for start, end, words in between(text.lower(), rewrite.lower()):
        gone = _ATOM.finditer(text.lower(), start, end)
        changes.update(atom.start() for atom in gone if atom[0][0].isalnum())
        changes.update(atom for atom in _ATOM.findall(words) if atom[0].isalnum())
    return changes
