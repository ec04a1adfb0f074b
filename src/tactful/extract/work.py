"""What a worker does with a file. Only the worker imports the parsers."""

from tactful.core.change import Extraction, Fragment, RawFile, Skipped
from tactful.core.findings import Edit


def extraction(raw: RawFile) -> Extraction | Skipped:
    from tactful.extract.fragments import from_file

    return file if isinstance(file := raw.decoded(), Skipped) else from_file(file)


def edit(raw: RawFile, fragment: Fragment, rewrite: str) -> Edit | None:
    from tactful.extract.editing import propose

    return None if isinstance(file := raw.decoded(), Skipped) else propose(file, fragment, rewrite)
