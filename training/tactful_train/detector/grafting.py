"""Put an English word that is rude wherever it stands into real source, and harmless ones too.

Written rows show each word in few surroundings, and a small model then misses it in others.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tactful.core.text import overlaps
from tactful_train.data.rows import Row

LEAST_USES = 3
_WORD = re.compile(r"\b[a-z]{4,}\b")
_GAP = re.compile(r"^|$|(?<=[a-z])[ _](?=[a-z])")
_LONGEST = 50


class Grafts:
    def __init__(self, written: list[Row], real: list[Row], ordinary: list[Row]) -> None:
        """Written rows show a word's innocent sense far more often than real text does."""
        alone = defaultdict(list)
        for row in written + real:
            if row.spans and len(row.spans) == 1 and row.category in ("profanity", "insult"):
                alone[row.text[slice(*row.spans[0])].lower()].append(row)
        in_real, in_written = _uses(real + ordinary), _uses(written)
        marked, harmless = (ours + theirs for ours, theirs in zip(in_written, in_real, strict=True))
        self._rude = {
            word: rows
            for word, rows in sorted(alone.items())
            if _is_rude(word, marked, harmless, 0.93) or _is_rude(word, *in_real, 0.75)
        }
        self._plain = sorted(
            word for word, uses in harmless.items() if uses > 1 and not marked[word]
        )
        short = [row for row in ordinary if len(row.text) < _LONGEST]
        self._hosts = [row for row in short if row.kind == "comment"]
        self._hosts += [row for row in short if row.kind == "identifier"][::8]

    def draw(self, count: int, rng: random.Random) -> Iterator[Row]:
        """In pairs that share their host, so that only the word tells them apart."""
        weights = [len(rows) ** 0.4 for rows in self._rude.values()]
        for word in rng.choices(list(self._rude), weights, k=count // 2) if weights else ():
            host = rng.choice(self._hosts)
            gap = "_" if host.kind == "identifier" else " "
            at = rng.choice([found.start() for found in _GAP.finditer(host.text)])
            before, after = host.text[:at] + gap * bool(at), gap + host.text[at:].lstrip(gap)
            spans = [(len(before), len(before) + len(word))]
            source = rng.choice(self._rude[word])
            yield replace(
                source, text=before + word + after, kind=host.kind, spans=spans, intent=None
            )
            yield replace(host, text=before + rng.choice(self._plain) + after)


def _uses(rows: list[Row]) -> tuple[Counter[str], Counter[str]]:
    """How often each word is marked, and how often it is not."""
    marked: Counter[str] = Counter()
    harmless: Counter[str] = Counter()
    for row in rows:
        for word in _WORD.finditer(row.text.lower()) if row.spans or not row.toxic else ():
            (marked if overlaps(word.span(), row.spans or []) else harmless)[word[0]] += 1
    return marked, harmless


def _is_rude(word: str, marked: Counter[str], harmless: Counter[str], share: float) -> bool:
    return marked[word] >= max(LEAST_USES, share * (marked[word] + harmless[word]))
