"""The rows that one epoch of detector training sees."""

import random
from dataclasses import replace

from tactful.core.text import has_han
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.detector import variations
from tactful_train.detector.grafting import Grafts
from tactful_train.recipe import Draws

SHORT = 300


class Mix:
    """A share of each labelled set, and a fresh draw from the large pools of ordinary text."""

    def __init__(self, sources: Sources, draws: Draws) -> None:
        self._draws = draws
        self._written = sources.trainable(sources.written("train"))
        self._labelled = [
            (sources.trainable(sources.labelled("train")), draws.labelled),
            (sources.trainable(sources.toxicr("train")), draws.toxicr),
            (sources.trainable(sources.mined("train")), draws.mined),
        ]
        messages = sources.public("satd-commits") + sources.public("satd-prs")
        ordinary = _ordinary(sources, sources.fragments("train") + sources.from_rounds("harmless"))
        self._sentences = [
            row for row in ordinary if row.kind in ("comment", "prose") and 15 < len(row.text) < 110
        ]
        real = [row for rows, _ in self._labelled for row in rows]
        self._grafts = Grafts(self._written, real, ordinary)
        self._pools = [
            (_ordinary(sources, messages), draws.messages),
            ([row for row in ordinary if row.kind == "identifier"], draws.names),
            ([row for row in ordinary if has_han(row.text)], draws.chinese),
            ([row for row in ordinary if row.kind != "identifier"], draws.ordinary),
        ]

    def epoch(self, rng: random.Random) -> list[Row]:
        draws = self._draws
        prose = [row for row in self._written if row.kind != "identifier"]
        written = [row for row in self._written if rng.random() < draws.written]
        written += [
            variations.buried(row, self._sentences, rng) for row in _draw(prose, draws.buried, rng)
        ]
        written += [variations.misspelt(row, rng) for row in _draw(prose, draws.disguised, rng)]
        labelled = [row for rows, share in self._labelled for row in rows if rng.random() < share]
        ordinary = [row for pool, count in self._pools for row in _draw(pool, count, rng)]
        ordinary += self._grafts.draw(draws.grafted, rng)
        return [variations.anywhere(row, rng) for row in written] + labelled + ordinary


def _ordinary(sources: Sources, rows: list[Row]) -> list[Row]:
    """Short texts that nobody has labelled, which count as clean."""
    return [
        replace(row, toxic=0)
        for row in sources.trainable([row for row in rows if len(row.text) < SHORT])
        if row.digest not in sources.labels
    ]


def _draw(rows: list[Row], count: int, rng: random.Random) -> list[Row]:
    return rng.sample(rows, min(count, len(rows)))
