"""Apply rewrites to a file on disk, leaving every other byte as it was."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tactful.core.change import Excerpt, FileChange
from tactful.core.errors import InputError
from tactful.core.findings import Edit, Finding
from tactful.diff.decoding import decode, encode_like
from tactful.extract import editing


class SourceFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = self._read()
        self._text = decode(self._data)

    def preview(self, finding: Finding) -> tuple[list[str], Edit] | None:
        """The lines that would go, and the edit. None if it cannot be made safely."""
        edit = _proposal(self._text, finding)
        if edit is None or encode_like(self._data, _applied(self._text, edit)) is None:
            return None
        lines = self._text.split("\n")[edit.line - 1 : edit.end_line]
        return [line.removesuffix("\r") for line in lines], edit

    def save(self, findings: Sequence[Finding]) -> int:
        """Returns how many were applied. The last goes first, so the others stay where they are."""
        if not findings:
            return 0
        text, count = self._text, 0
        for finding in sorted(findings, key=lambda found: found.fragment.starts, reverse=True):
            if edit := _proposal(text, finding):
                text, count = _applied(text, edit), count + 1
        if self._read() != self._data:
            raise InputError(
                f"{self._path} changed while you were choosing, and is left as it is",
                "Run `tactful fix` again.",
            )
        if count and (data := encode_like(self._data, text)) is not None:
            self._replace(data)
            return count
        return 0

    def _read(self) -> bytes:
        try:
            return self._path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror}", "Check it.") from error

    def _replace(self, data: bytes) -> None:
        try:
            with tempfile.TemporaryDirectory(dir=self._path.parent, prefix=".tactful-") as folder:
                with (draft := Path(folder, "draft")).open("wb") as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
                shutil.copymode(self._path, draft)
                draft.replace(self._path)
        except OSError as error:
            raise InputError(
                f"Cannot write {self._path}: {error.strerror}", "It is as it was. Check its folder."
            ) from error


def _proposal(text: str, finding: Finding) -> Edit | None:
    fragment, lines = finding.fragment, text.split("\n")
    is_in_place = all(
        line <= len(lines) and lines[line - 1].startswith(words, column)
        for (line, column), words in zip(fragment.starts, fragment.text.split("\n"), strict=True)
    )
    if finding.rewrite is None or fragment.path is None or not is_in_place:
        return None
    file = FileChange(fragment.path, (Excerpt(text),), bom="")
    return editing.propose(file, fragment, finding.rewrite)


def _applied(text: str, edit: Edit) -> str:
    lines = text.split("\n")
    old = lines[edit.line - 1 : edit.end_line]
    endings = ["\r" * line.endswith("\r") for line in old]
    endings = [*endings[: len(edit.replacement) - 1], endings[-1]]
    new = [line + ending for line, ending in zip(edit.replacement, endings, strict=False)]
    after = lines[edit.end_line :] or [""] * (not new)  # The line before keeps its whole ending.
    return "\n".join([*lines[: edit.line - 1], *new, *after])
