"""The Chinese sanitizer's graph: for each character, whether it goes and what comes before it."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tactful.core.text import Span, Splice, overlaps
from tactful.inference.folder import ModelFolder

GRAPH, TOKENIZER, PHRASES = "tagger.onnx", "tagger-tokenizer.json", "tagger-phrases.json"
NOTHING, UNKNOWN = 0, 1
"""The first two phrases: no insertion, and one that is not in the table."""
MAX_CHARACTERS = 120
_ALTERNATIVES = 4
_REACH = 6
"""How many characters past a span an edit may go."""
_LEAST_MARGIN = 0.8
_NEVER = -1e6


class Reading(NamedTuple):
    sure: list[Splice]
    """Empty if the model hesitates anywhere."""
    options: list[list[Splice]]
    """For each span, the likely ways to replace one unbroken stretch at it, the best first."""


def features(tokenizer: Tokenizer, text: str, spans: Sequence[Span]) -> dict[str, list[int]]:
    """Word pieces, then characters with the piece that holds each. One more stands for the end."""
    encoding = tokenizer.encode(text)
    owners = [len(encoding.ids) - 1] * (len(text) + 1)
    for index, (start, end) in enumerate(encoding.offsets):
        owners[start:end] = [index] * (end - start)
    unknown = tokenizer.token_to_id("<unk>")
    return {
        "pieces": encoding.ids,
        "marked_pieces": [int(overlaps(piece, spans)) for piece in encoding.offsets],
        "characters": [tokenizer.token_to_id(c) or unknown for c in [*text, "</s>"]],
        "marked_characters": [int(overlaps((at, at + 1), spans)) for at in range(len(text) + 1)],
        "owners": owners,
    }


class Tagger:
    def __init__(self, folder: ModelFolder) -> None:
        self._session = folder.loading(GRAPH)
        self._tokenizer = folder.tokenizer(TOKENIZER)
        table = json.loads(folder.read(PHRASES))
        self._phrases = table["simplified"], table["traditional"]
        self._simplify = str.maketrans(*table["characters"])
        self._least: float = folder.setting("confidence", "zh")

    def read(self, text: str, spans: Sequence[Span], locked: Sequence[Span]) -> Reading:
        """No edit touches the `locked` text."""
        simplified = text.translate(self._simplify)
        feed = features(self._tokenizer, simplified, spans)
        outputs = self._session.result().run(
            None, {name: np.array([ids]) for name, ids in feed.items()}
        )
        going, coming = (
            logits[0, :-1].astype(np.float64) - logits[0, :-1, :1] for logits in outputs
        )
        for start, end in locked:
            going[start:end, 1] = coming[start + 1 : end, 1:] = _NEVER
        phrases = self._phrases[simplified != text]
        return Reading(
            _sure(going[:, 1], coming, phrases), self._options(going[:, 1], coming, spans, phrases)
        )

    def _options(
        self, gains: NDArray[Any], coming: NDArray[Any], spans: Sequence[Span], phrases: list[str]
    ) -> list[list[Splice]]:
        totals, found, floor = np.concatenate([[0], gains.cumsum()]), [], 0
        for (start, end), (ceiling, _) in pairwise([*spans, (len(gains), 0)]):
            starts = np.arange(max(floor, start - _REACH), end)
            ends = np.arange(start + 1, min(ceiling, end + _REACH) + 1)
            runs = np.where(starts[:, None] < ends, totals[ends] - totals[starts, None], _NEVER)
            scores = runs.max(1)[:, None] + coming[starts]
            stretches = list(zip(starts.tolist(), ends[runs.argmax(1)].tolist(), strict=True))
            likely = self._likely(np.exp(scores - scores.max()))
            found.append([Splice(*stretches[at], phrases[phrase]) for at, phrase in likely])
            floor = max((edit.end for edit in found[-1]), default=end)
        return found

    def _likely(self, chances: NDArray[Any]) -> list[tuple[int, int]]:
        """Many phrases would do where one is needed, so they stand together against deletion."""
        deleting = chances[:, NOTHING].sum() / chances.sum()
        known = chances[:, UNKNOWN + 1 :] / chances[:, UNKNOWN:].sum()
        best = np.argsort(-known, axis=None, kind="stable")[:_ALTERNATIVES]
        places = (divmod(int(index), known.shape[1]) for index in best)
        phrases = [(at, n + UNKNOWN + 1) for at, n in places if known[at, n] >= self._least]
        deletion = [(int(chances[:, NOTHING].argmax()), NOTHING)]
        return deletion + phrases if deleting > 0.7 else phrases + deletion * int(deleting > 0.5)


def _sure(gains: NDArray[Any], coming: NDArray[Any], phrases: list[str]) -> list[Splice]:
    """Each character's likeliest fate, if none is in doubt."""
    chosen = coming.argmax(1).tolist()
    if abs(gains).min() < _LEAST_MARGIN or UNKNOWN in chosen:
        return []
    edits: list[Splice] = []
    for at, (gone, phrase) in enumerate(zip((gains > 0).tolist(), chosen, strict=True)):
        if gone and edits and edits[-1].end == at and not phrase:
            edits[-1] = edits[-1]._replace(end=at + 1)
        elif gone or phrase:
            edits.append(Splice(at, at + gone, phrases[phrase]))
    return edits
