"""Have workers parse files, so that no file can stall or crash a run."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from tactful.core.change import Extraction, Fragment, RawFile, Skipped
from tactful.core.findings import Edit
from tactful.extract import work
from tactful.workers import pool

TOO_COMPLEX = "too complex to parse"
_PARSES_AN_EDIT = 4


def extractions(
    files: Iterable[RawFile | Skipped],
) -> Iterator[tuple[Extraction | Skipped, RawFile | None]]:
    """Work begins at once. What a source left out comes last."""
    left_out: list[Skipped] = []

    def fetched() -> Iterator[RawFile]:
        for file in files:
            if isinstance(file, Skipped):
                left_out.append(file)
            else:
                yield file

    parsed = pool.each(work.extraction, fetched(), lambda file: file.size)
    return chain(
        ((found or Skipped(file.path, TOO_COMPLEX, unread=True), file) for file, found in parsed),
        ((item, None) for item in left_out),
    )


def edit(file: RawFile, fragment: Fragment, rewrite: str) -> Edit | None:
    return pool.one(partial(work.edit, file, fragment, rewrite), _PARSES_AN_EDIT * file.size)
