"""Bring each public set into the work folder, from a local copy or its pinned address."""

import logging
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from tactful.core.errors import InputError
from tactful_train.data import formats, tables
from tactful_train.data.rows import Row, read_rows, write_json_lines
from tactful_train.data.sources import Sources

ADDRESS = "https://raw.githubusercontent.com"
MAX_CHARACTERS = 20_000
log = logging.getLogger(__name__)


def import_all(sources: Sources, local: Path | None, address: str = ADDRESS) -> None:
    """With a local folder nothing is downloaded, and a set that it lacks is left out."""
    if local and not local.is_dir():
        raise InputError(f"There is no folder {local}", "Check --data, or leave it out.")
    pins = tomllib.loads((resources.files(__package__) / "public.toml").read_text("utf-8"))
    for name, pin in pins.items():
        target = sources.public_file(name)
        if target.exists():
            continue
        found = _local(local, name, pin) if local else _downloaded(sources, address, name, pin)
        distinct: dict[str, Row] = {}
        for row in found:
            if 0 < len(row.text) <= MAX_CHARACTERS:
                distinct.setdefault(row.text, replace(row, kind=pin.get("kind", row.kind)))
        if distinct:
            write_json_lines(target, (row.record() for row in distinct.values()))
            log.info("%s: %d rows", name, len(distinct))
        else:
            log.warning("%s is left out: --data does not have it", name)


def _local(folder: Path, name: str, pin: dict[str, Any]) -> Iterator[Row]:
    """The authors' files under OWNER/REPOSITORY, or else JSON Lines of `text` named NAME.jsonl."""
    for root in (folder, folder / "raw"):
        files = [root / pin["repository"] / path for path in pin.get("paths", [])]
        if files and all(file.exists() for file in files):
            return _parsed(name, files)
    return iter(read_rows(*sorted(folder.glob(f"**/{name}.jsonl"))[-1:]))


def _downloaded(sources: Sources, address: str, name: str, pin: dict[str, Any]) -> Iterator[Row]:
    files = []
    for path in pin.get("paths", []):
        url = f"{address}/{pin['repository']}/{pin['commit']}/{quote(path)}"
        try:
            response = requests.get(url, timeout=60)
            response.raise_for_status()
        except requests.RequestException as error:
            raise InputError(
                f"Cannot download {url}: {error}", "Fetch the sets by hand, and give --data."
            ) from error
        files.append(sources.work / "raw" / pin["repository"] / path)
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        files[-1].write_bytes(response.content)
    return _parsed(name, files)


def _parsed(name: str, files: list[Path]) -> Iterator[Row]:
    for file in files:
        try:
            yield from formats.rows(name, tables.records(file))
        except (KeyError, IndexError, ValueError) as error:
            raise InputError(
                f"{file} is not the {name} set as published ({error!r})",
                "Fetch it again from its pinned commit.",
            ) from error
