"""Cut the pinned packages into fragments with the product's own extractor."""

import logging
import random
import re
import textwrap
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tactful.core.change import Excerpt, FileChange, Fragment, Skipped
from tactful.extract import skipping
from tactful.extract.fragments import from_file
from tactful_train.data import packages
from tactful_train.data.rows import Row, key_of, read_rows, write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.recipe import Sample

MAX_FILE_BYTES = 300_000
MAX_CHARACTERS = 1500
_LOGGED_MESSAGE = re.compile(r"^Date: .*\n\n((?:    .*\n|\n(?=    ))+)", re.MULTILINE)
log = logging.getLogger(__name__)


def build(sources: Sources, samples: dict[str, Sample]) -> None:
    """Write `fragments/SPLIT.jsonl`. A text that two splits share stays in the first of them.

    The fragments that have labels also go to a file of their own, which is quick to read.
    """
    seen: set[str] = set()
    labelled: list[Row] = []
    for split, sample in samples.items():
        with ProcessPoolExecutor() as pool:
            cuts = list(pool.map(partial(cut, sample=sample), packages.folders(sources, split)))
        rows = []
        for row in (row for file in cuts for row in read_rows(file)):
            if (key := row.key) not in seen:
                seen.add(key)
                rows.append(row)
        side = split if split in ("dev", "test") else None
        labelled += [replace(row, split=side) for row in rows if row.digest in sources.labels]
        write_json_lines(sources.fragment_file(split), (row.record() for row in rows))
        log.info("%s: %d fragments of %d packages", split, len(rows), len(cuts))
    write_json_lines(sources.fragment_file("labelled"), (row.record() for row in labelled))


def cut(folder: Path, sample: Sample) -> Path:
    """The file of one package's fragments, which a later run finds and reuses."""
    target = folder.with_name(f"{folder.name}.{sample.per_package}.{sample.per_file}.jsonl")
    if not target.exists():
        found: dict[str, Fragment] = {}
        for fragment in _sample(folder, sample.per_file):
            if len(fragment.text) <= MAX_CHARACTERS:
                found.setdefault(key_of(fragment.text), fragment)
            if len(found) == sample.per_package:
                break
        rows = (
            Row(item.text, kind=item.kind, group=folder.name)
            for item in [*found.values(), *_commits(folder)]
        )
        write_json_lines(target, (row.record() for row in rows))
    return target


def _sample(folder: Path, per_file: int) -> Iterator[Fragment]:
    """Fragments of the package's UTF-8 files, in a seeded order."""
    rng = random.Random(folder.name)
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    rng.shuffle(paths)
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if skipping.reason_for_path(name) or path.stat().st_size > MAX_FILE_BYTES:
            continue
        text = path.read_text("utf-8-sig", errors="replace")
        if "\0" in text or "\ufffd" in text:
            continue
        if not isinstance(found := from_file(FileChange(name, (Excerpt(text),))), Skipped):
            yield from rng.sample(found.fragments, min(per_file, len(found.fragments)))


def _commits(folder: Path) -> Iterator[Fragment]:
    """Some release archives carry the output of `git log` as their ChangeLog."""
    for path in sorted(folder.glob("*/ChangeLog*")):
        text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
        for message in _LOGGED_MESSAGE.findall(text):
            if len(message) <= MAX_CHARACTERS:
                yield Fragment(textwrap.dedent(message).strip(), "commit")
