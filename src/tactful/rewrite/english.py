"""Candidates for an English passage: the sanitizer's, then edits that its pairs agree on."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from tactful.core.text import split_at
from tactful.inference.folder import ModelFolder
from tactful.inference.generator import Generator
from tactful.rewrite.masking import Masked, Passage, mask
from tactful.rewrite.splicing import respace

EDITS = "edits.json"
WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_MAX_GENERATED = 4
_ARTICLE = re.compile(r"\b([aA])n?(?=\s+\0+\s*([a-zA-Z]))")


class English:
    def __init__(self, folder: ModelFolder) -> None:
        self._generator = Generator(folder)
        learned = json.loads(folder.read(EDITS))
        self._words, self._phrases = set(learned["words"]), learned["phrases"]

    def candidates(self, passage: Passage) -> Iterator[str]:
        masked = mask(passage.text, passage.spans, passage.protect)
        for candidate in self._masked(masked, passage) if masked.spans else ():
            if (restored := masked.restore(respace(masked.text, candidate))) is not None:
                yield restored

    def _masked(self, masked: Masked, passage: Passage) -> Iterator[str]:
        """A word that is neither the writer's nor one that rewrites bring in is an invention."""
        known = self._words.union(WORD.findall(masked.text.lower()))
        generated = self._generator.generate(masked.text, masked.spans, passage.intent)
        for candidate in islice(generated, _MAX_GENERATED):
            if known.issuperset(WORD.findall(candidate.lower())):
                yield candidate
        parts = split_at(masked.text, masked.spans)
        if all(part.lower() in self._phrases for part in parts[1::2]):
            parts[1::2] = [f"\0{self._phrases[part.lower()]}" for part in parts[1::2]]
            yield _tidied("".join(parts), masked.text)


def _tidied(text: str, source: str) -> str:
    """Mend what an edit, which starts at a NUL, leaves behind: articles, gaps and the capital."""
    text = _ARTICLE.sub(lambda found: found[1] + "n" * (found[2].lower() in "aeiou"), text)
    text = re.sub(r"\A\0[\s,.!]+|\s*\0(?=[,.;:!?]|\Z)", "", text)
    text = " ".join(text.replace("\0", "").split())
    return text[:1].upper() + text[1:] if source[0].isupper() else text
