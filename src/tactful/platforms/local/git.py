"""A git repository, read through the `git` command."""

import io
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tactful.core.change import MAX_FILE_BYTES, Message
from tactful.core.errors import InputError
from tactful.diff.files import TOO_LARGE, Blob
from tactful.diff.patch import Entry, parse_diff

MISSING = "not in the repository"

# Fixed here so that no one's git configuration changes what is read.
_SETTINGS = [
    "core.fsmonitor=false",
    f"core.bigFileThreshold={MAX_FILE_BYTES}",
    "log.showSignature=false",
    "diff.relative=false",
]
_DIFF = """diff --no-color --no-ext-diff --no-textconv --full-index --find-renames -l3000
    --diff-filter=u
    --submodule=short --unified=0 --src-prefix=a/ --dst-prefix=b/"""


@dataclass(frozen=True)
class Repository:
    path: Path
    settings: tuple[str, ...] = ()
    """More `git -c` settings."""
    is_bare: bool = False

    def run(
        self, *arguments: str, stdin: bytes = b"", remedy: str = "Check the repository."
    ) -> bytes:
        options = [word for setting in (*_SETTINGS, *self.settings) for word in ("-c", setting)]
        try:
            result = subprocess.run(
                ["git", *options, *arguments],
                cwd=self.path,
                input=stdin,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise InputError(
                f"Cannot run git: {error.strerror}", "Install git, or use --diff."
            ) from error
        if result.returncode:
            said = result.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"git {arguments[0]} failed: {said.removeprefix('fatal: ')}", remedy)
        return result.stdout

    def ask(self, *arguments: str) -> str | None:
        """A command's output, or None if it fails."""
        try:
            return self.run(*arguments).decode(errors="surrogateescape").removesuffix("\n")
        except InputError:
            return None

    def commit(self, revision: str) -> str | None:
        return self.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
        )

    def first_commit(self, names: Sequence[str]) -> str | None:
        asked = "".join(f"{name}^{{commit}}\n" for name in names).encode()
        answers = self.run("cat-file", "--batch-check=%(objectname)", stdin=asked).decode()
        return next((line for line in answers.splitlines() if line.isalnum()), None)

    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    def diff(self, *arguments: str) -> list[Entry]:
        return parse_diff(self.run(*_DIFF.split(), *arguments, "--"))

    def messages(self, base: str, head: str) -> list[Message]:
        log = self.run(
            "log",
            "-z",
            "--reverse",
            "--encoding=UTF-8",
            "--format=%H%n%an%n%ae%n%B",
            f"{base}..{head}",
            "--",
        )
        records = (
            record.split("\n", 3) for record in log.decode(errors="replace").split("\0") if record
        )
        return [
            Message("commit", text, commit, authors=(name, email))
            for commit, name, email, text in records
        ]

    def file(self, commit: str, path: str) -> bytes | None:
        (blob,) = self.blobs([f"{commit}:{path}"])
        return blob if isinstance(blob, bytes) else None

    def blobs(self, names: Sequence[str]) -> list[Blob]:
        """Each name is an object's id, or `COMMIT:PATH`."""
        asked = "".join(name.replace("\n", "?") + "\n" for name in names).encode(errors="replace")
        answers = [
            line.split(b" ")
            for line in self.run("cat-file", "--batch-check", stdin=asked).split(b"\n")[:-1]
        ]
        sizes = [
            int(words[2]) if words[1:-1] == [b"blob"] and words[2].isdigit() else None
            for words in answers
        ]
        wanted = [
            words[0]
            for words, size in zip(answers, sizes, strict=True)
            if size is not None and size <= MAX_FILE_BYTES
        ]
        stream = io.BytesIO(
            self.run("cat-file", "--batch", stdin=b"\n".join(wanted)) if wanted else b""
        )

        def take(size: int) -> bytes:
            stream.readline()
            return stream.read(size + 1)[:-1]

        return [
            MISSING if size is None else TOO_LARGE if size > MAX_FILE_BYTES else take(size)
            for size in sizes
        ]
