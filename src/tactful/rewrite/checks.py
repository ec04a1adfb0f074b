"""Whether a candidate still says what the passage said, adds nothing, and reads as a sentence."""

import re
from collections import Counter
from itertools import pairwise

from tactful.core.text import HAN, has_han, overlaps, split_at
from tactful.rewrite.masking import Passage, protected

_UNIT = re.compile(rf"[a-z]+(?:['’][a-z]+)?|[{HAN}]", re.IGNORECASE)
_ENDING = re.compile(r"(?<=[a-z]{2})(?:ing|ed|es|e|s)$")
_NEGATION = re.compile(
    r"\b(?:not|no|never|nothing|none|nobody|cannot|without|(?:do|does|did|is|ca|wo)nt)\b|n['’]t\b"
    r"|不(?![过過])|[没沒未勿]|[无無](?!语|語)|(?<![特区區分级級类類识識])[别別](?![人的])"
)
_PRAISE = re.compile(
    r"\b(?:good|great|nice(?:ly)?|fine|best|excellent|perfect|beautiful|elegant|awesome|love[sd]?"
    r"|eas(?:y|iest)|simplest|smart|clever|clean|correct|reasonable|useful|fast|happy|glad)\b"
    r"|很好|不错|不錯|优秀|優秀|漂亮"
)
_FLAWS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in [
        r"\b(\w+)\s+\1\b",
        r"\ba\s+(?!one|eu|u[snt][aeiou])[aeiou]|\ban\s+[b-df-gj-np-tv-wyz][a-z]",
        r"\b(?:an?|the|your|my|our|their|some|very|of|such|and|but)\s*(?:[,.;:!?)]|\Z)",
        r"\b(?:an?|the|your|my|our|very)\s+(?:an?|the|is|are|was|to|of|in|and|that|this|with|for)\b",
        r"\b(?:is|are|was|be|looks?|so|really|pretty|too|it's|that's|i'm|you're)\s*(?:[,.;:!?)]|\Z)",
        r"\b(?:is|are|it's|that's)\s+(?:and|but|because)\b",
        r"\A\W*[,;，、；：的了]|[,;:，、；：]\s*[,;.!?，。！？；]|[,，、]\s*\Z",
        r"(?:的的|了了|得[，。！？]|得\Z|(?:[是很太真像跟个個被把]|非常)(?:[，。！？]|\Z)|[太很]了)",
        rf"(?:\A|[，。！？ ])[{HAN}][，。！？ ]|的(?:很差|有[问問][题題])| ，",
    ]
]
_PAIRS = [("(", ")"), ("[", "]"), ("“", "”"), ("（", "）"), ("「", "」")]
_SCAFFOLDING = frozenset(
    """a an the this that these it it's that's i i'm me my you you're your we what which who who's
    whoever why some such so just only is are was were be been being do does did has have to of in
    at as for with about like and here there please would should
    的 得 了 啊 吧 吗 嗎 呢 呀 嘛 啦 是 个 個 这 這 那 你 真 太 跟 像 一 样 樣 哪 就
    都 也""".split()  # noqa: SIM905
)
"""Words that come and go with an insult: "what idiot did it" becomes "why was it done"."""
_DEGREES = {"less", "more", "most", "least", "too", "very"}
_COPULAS = {"is", "are", "was", "were", "be", "it's", "that's", "looks", "seems"}
_STEM = 4
_PHRASE = 3
_REACH = 12
"""An unmarked word may go with a span only if it is within so many characters of it."""
_MAX_NEW_WORDS, _MAX_NEW_CHARACTERS = 3, 8
_MAX_WORDS_IN_ONE_DELETION = 16


def passes(passage: Passage, candidate: str) -> bool:
    """Every check that needs no model."""
    parts = [part.lower() for part in split_at(passage.text, passage.spans)]
    said = candidate.lower()
    return (
        candidate != passage.text
        and protected(passage.text, passage.protect) == protected(candidate, passage.protect)
        and max(len(part.split()) for part in parts[1::2]) <= _MAX_WORDS_IN_ONE_DELETION
        and _keeps_lines(parts, said)
        and _keeps_direction(parts, said)
        and _keeps_content(passage, said)
        and not _loses_a_quality(parts, said)
        and _is_well_formed(passage.text.lower(), said)
    )


def _keeps_lines(parts: list[str], said: str) -> bool:
    """Only a line break in or beside the marked words may go."""
    least = sum(part.strip().count("\n") for part in parts[::2])
    return least <= said.count("\n") <= "".join(parts).count("\n")


def _keeps_direction(parts: list[str], said: str) -> bool:
    """A negation stays if what it negates does. Praise comes only with a new one."""
    harmless, text = " ".join(parts[::2]), "".join(parts)
    least = len(_NEGATION.findall(harmless))
    for before, marked, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        is_warning = re.search(r"\bonly (?:an? )?$", before) or marked.startswith("only ")
        runs_on = marked[-1].isalnum() and re.match(r" ?\w", after)
        negates = _NEGATION.search(" ".join(_UNIT.findall(marked)[-_PHRASE - 1 :]))
        if runs_on and (negates or is_warning):
            least += "why" not in said
    has_new_word = bool(_stems(_NEGATION.sub(" ", said)) - _stems(text))
    # An idiom may hold a negation of its own: "hell if I know".
    has_idiom = any(len(_UNIT.findall(marked)) >= _PHRASE for marked in parts[1::2])
    most = max(least, len(_NEGATION.findall(text))) + (has_new_word or has_idiom)
    praises = len(_PRAISE.findall(said)) > len(_PRAISE.findall(harmless))
    return least + praises <= len(_NEGATION.findall(said)) <= most


def _keeps_content(passage: Passage, said: str) -> bool:
    text = passage.text
    reach = _REACH // 3 if has_han(text) else _REACH
    near = [(start - reach, end + reach) for start, end in passage.spans]
    kept, far = (
        _stems(
            " ".join(unit[0] for unit in _UNIT.finditer(text) if not overlaps(unit.span(), spans))
        )
        for spans in (passage.spans, near)
    )
    stems = _stems(said)
    new = stems - _stems(text)
    characters = sum(count for stem, count in new.items() if has_han(stem))
    return (
        not far - stems
        and (kept - stems).total() <= kept.total() // 5
        and not any(len(stem) == _STEM for stem in new.keys() & kept.keys())  # A model's stammer.
        and characters <= _MAX_NEW_CHARACTERS
        and new.total() - characters <= _MAX_NEW_WORDS
    )


def _loses_a_quality(parts: list[str], said: str) -> bool:
    """In "less ugly icons" or "it is ugly here" the marked word is the point, and cannot go."""
    for before, after in pairwise(part.split() for part in parts[::2]):
        if before and after and f" {before[-1]} {after[0]}" in f" {' '.join(said.split())}":
            follower = after[0].strip(".,;:!?")
            is_bare = follower in _SCAFFOLDING - {"a", "an", "the"} or follower in (
                "now",
                "on",
                "when",
            )
            if before[-1] in _DEGREES or (before[-1] in _COPULAS and is_bare):
                return True
    return False


def _is_well_formed(source: str, candidate: str) -> bool:
    """Only a flaw that the source did not have counts."""
    return all(
        len(flaw.findall(candidate)) <= len(flaw.findall(source)) for flaw in _FLAWS
    ) and all(
        candidate.count(left) - candidate.count(right) == source.count(left) - source.count(right)
        for left, right in _PAIRS
    )


def _stems(text: str) -> Counter[str]:
    """Words, cut short so that a change of ending does not count, and Chinese characters."""
    units = (unit for unit in _UNIT.findall(text.lower()) if unit not in _SCAFFOLDING)
    return Counter(_ENDING.sub("", unit)[:_STEM] for unit in units)
