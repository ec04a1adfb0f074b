"""Download and unpack the pinned packages, each with its registry's own client."""

import logging
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tactful.core.errors import InputError
from tactful_train.data.sources import Sources

log = logging.getLogger(__name__)
_PIP = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
_DOWNLOAD = {
    "debian": lambda name, version: [
        "apt-get",
        "source",
        "-d",
        "--only-source",
        f"{name}={version}",
    ],
    "pypi": lambda name, version: [*_PIP, f"{name}=={version}"],
    "npm": lambda name, version: ["npm", "pack", "--ignore-scripts", f"{name}@{version}"],
}


def folders(sources: Sources, split: str) -> Iterator[Path]:
    """The unpacked packages of a split. Downloads those that are not there yet."""
    for registry, versions in sources.pins[split].items():
        for name, version in versions.items():
            folder = sources.work / "packages" / f"{registry}-{name.replace('/', '-')}"
            if not folder.exists():
                log.info("downloading %s %s", name, version)
                fetch(registry, name, version, folder)
            yield folder


def fetch(registry: str, name: str, version: str, folder: Path) -> None:
    command = _DOWNLOAD[registry](name, version)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if result.returncode:
            raise InputError(
                f"`{' '.join(command)}` failed: {result.stderr.strip()[-300:]}",
                "Check the pin in packages.toml. Debian packages need deb-src lines for bookworm.",
            )
        archives = [
            p for p in Path(scratch).iterdir() if p.suffix in (".whl", ".tgz", ".gz", ".xz", ".bz2")
        ]
        archive = max(archives, key=lambda path: path.stat().st_size)
        unpacked = Path(scratch, "unpacked")
        if archive.suffix == ".whl":
            shutil.unpack_archive(archive, unpacked, "zip")
        else:
            unpacked.mkdir()
            subprocess.run(["tar", "-xf", archive, "-C", unpacked], check=True)
        unpacked.rename(folder)
