"""What ships beside the detector for adapters: probes, the base's answers, and general examples."""

import json
import random
from dataclasses import asdict
from pathlib import Path
from typing import cast, get_args

import numpy as np

import tactful
from tactful.core.change import Excerpt, Extraction, FileChange, Kind
from tactful.core.findings import Category
from tactful.detect import probing
from tactful.detect.preparation import passages
from tactful.detect.probing import HARMLESS, ORDINARY, Probe
from tactful.extract.fragments import from_file
from tactful.inference.cascade import MAX_TOKENS
from tactful.inference.folder import MANIFEST, ModelFolder
from tactful_train.adapter.settings import GENERAL
from tactful_train.data.rows import Row, write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.export import write_manifest

_PER_CATEGORY, _HARMLESS, _ORDINARY = 60, 240, 250
_GENERAL_EACH = 400
_LONGEST = 160


def write(sources: Sources, folder: Path) -> None:
    """The probes are written dev rows, which no model is trained on, and Tactful's own source."""
    rng, manifest = random.Random(0), json.loads((folder / MANIFEST).read_bytes())
    tokenizer = ModelFolder(folder).tokenizer()

    def is_one_window(row: Row) -> bool:
        found = passages(row.text, row.kind)
        return len(found) == 1 and len(tokenizer.encode(found[0].text)) <= MAX_TOKENS

    def some(rows: list[Row], count: int) -> list[Row]:
        short = [
            row
            for row in rows
            if len(row.text) < _LONGEST and row.lang in ("en", "zh") and is_one_window(row)
        ]
        return rng.sample(short, min(count, len(short)))

    dev, train, own = (
        sources.written("dev"),
        sources.trainable(sources.written("train")),
        _own_source(),
    )
    groups = {
        **{
            name: some([r for r in dev if r.category == name], _PER_CATEGORY)
            for name in get_args(Category)
        },
        HARMLESS: some([row for row in dev if not row.toxic], _HARMLESS),
        ORDINARY: some(own, _ORDINARY),
    }
    suite = [
        Probe(r.text, cast(Kind, r.kind), r.lang, name)
        for name, rows in groups.items()
        for r in rows
    ]
    write_json_lines(folder / probing.PROBES, map(asdict, suite))

    # Only what every team agrees on: abuse is toxic, and plain technical talk is not.
    general = [
        *(
            r
            for name in ("threat", "discrimination", "insult")
            for r in some(
                [r for r in train if r.category == name and r.severity == 3], _GENERAL_EACH // 2
            )
        ),
        *some([r for r in train if not r.toxic and r.kind != "review"], _GENERAL_EACH),
        *some([r for r in train if not r.toxic and r.kind == "review"], _GENERAL_EACH),
        *some([row for row in own if row not in groups[ORDINARY]], _GENERAL_EACH // 2),
    ]
    write_json_lines(folder / GENERAL, (row.record() for row in general))
    write_manifest(folder, **manifest)

    base = probing.answers(ModelFolder(folder), suite, ())
    means = {name: base.states[[p.group == name for p in suite]].mean(0) for name in groups}
    gaps = np.array([means[name] - means[HARMLESS] for name in get_args(Category)])
    directions = gaps / (gaps**2).sum(1, keepdims=True)
    np.savez(
        folder / probing.ANSWERS,
        logits=base.logits,
        warns=base.warns,
        words=np.array(list(base.words.values()), np.float32),
        directions=directions,
        projections=base.states @ directions.T,
    )
    write_manifest(folder, **manifest)


def _own_source() -> list[Row]:
    rows = {}
    for package in ("app", "diff", "extract", "platforms"):
        for path in sorted((Path(tactful.__file__).parent / package).rglob("*.py")):
            found = from_file(FileChange(path.name, (Excerpt(path.read_text("utf-8")),)))
            for fragment in found.fragments if isinstance(found, Extraction) else ():
                if len(fragment.text) > 12:
                    rows[fragment.text] = Row(fragment.text, 0, fragment.kind, spans=[])
    return list(rows.values())
