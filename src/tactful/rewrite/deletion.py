"""Rewrites that only take words out."""

import keyword
import re
from collections.abc import Sequence

from tactful.core.text import Span, name_words, overlaps, split_at, within

_CLAUSE = re.compile(r"[^，,。！!？?；;：\n]+[，,。！!？?；;：\n]*\s*")
_PARTICLES = re.compile(r"[\W的了啊吧吗呢呀嘛啦]*")
_CONJUNCTION = re.compile("但|可是|所以|而且")
# The detector decides what is toxic. These are the words that a clause can lose and stay whole.
_EXPLETIVE = re.compile(
    r"(?:[他她][妈媽]的?|(?<![你他她])[妈媽]的|特么的?|(?<![a-z])tmd?(?![a-z])|卧槽|我[靠操]|尼玛|该死的|該死的)"
    r" ?(?=\w)",
    re.IGNORECASE,
)
_RESERVED = frozenset(
    """and as assert async await bool break case catch char class const continue def default delete
    do double else enum export extends false final float fn for from func function global go if
    import in int interface is lambda let long loop match new nil none not null or package pass
    private public raise return self short static struct super switch this throw true try type var
    void while with yield""".split()  # noqa: SIM905
)
"""Keywords of the common languages, which no name can be."""
_NEGATORS = ("no", "not", "non", "un", "less")


def from_name(name: str, spans: Sequence[Span]) -> str | None:
    """The name without its marked words, in the same casing. None if no valid name is left."""
    words = name_words(name)
    kept = [at for at, word in enumerate(words) if not overlaps(word, spans)]
    negated = (name[slice(*words[at])].lower() in _NEGATORS and at + 1 not in kept for at in kept)
    if not kept or any(negated):
        return None
    shorter = name[: words[0][0]]
    for previous, at in zip([None, *kept], kept, strict=False):
        word = name[slice(*words[at])]
        gap = "" if previous is None else name[words[previous][1] : words[previous + 1][0]]
        replaced = name[slice(*words[0 if previous is None else previous + 1])]
        is_camel = not name[words[at - 1][1] : words[at][0]]
        shorter += gap + (word.lower() if replaced[0].islower() and is_camel else word)
    shorter += name[words[-1][1] :]
    return (
        None
        if shorter[0].isdigit() or keyword.iskeyword(shorter) or shorter in _RESERVED
        else shorter
    )


def from_chinese(sentence: str, spans: Sequence[Span]) -> str | None:
    """Drop the clauses that are toxic throughout, and marked expletives inside the others.

    Any other cut would leave a broken clause, so there is then no rewrite.
    """
    kept = ""
    for clause in _CLAUSE.finditer(sentence):
        inside = within(spans, clause.span())
        if inside and _PARTICLES.fullmatch("".join(split_at(clause[0], inside)[::2])):
            continue
        expletives = [
            m.span() for m in _EXPLETIVE.finditer(clause[0]) if overlaps(m.span(), inside)
        ]
        if not all(overlaps(span, expletives) for span in inside):
            return None
        kept += "".join(split_at(clause[0], expletives)[::2]).lstrip()
    if _CONJUNCTION.match(kept) and not _CONJUNCTION.match(sentence):
        return None
    ending = "。" if kept and sentence.endswith("。") else ""
    return kept if kept.endswith(sentence[-1]) else kept.rstrip("，,；;：\n ") + ending
