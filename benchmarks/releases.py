"""Real code to measure on: pinned releases of packages that no model here was trained on."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from tests.fakes.history import History

from tactful.extract.skipping import reason_for_path
from tactful_train.data.packages import fetch

CACHE = Path(".cache/benchmark").resolve()
STEPS = [
    ("pypi", "click", "8.1.8", "8.2.0"),
    ("pypi", "textual", "6.0.0", "8.0.0"),
    ("npm", "undici", "7.0.0", "8.0.0"),
    ("npm", "react-native", "0.88.2", "0.89.1"),
]
"""The difference between two releases is replayed as a change."""
CORPUS = [
    *((registry, name, new) for registry, name, _, new in STEPS),
    ("pypi", "kombu", "5.7.0"),
    ("pypi", "litestar", "2.25.0"),
    ("pypi", "mitmproxy", "11.0.2"),
    ("pypi", "mlflow", "3.19.0"),
    ("pypi", "prefect", "3.4.0"),
    ("pypi", "dagster", "1.11.0"),
    ("pypi", "streamlit", "1.69.0"),
    ("npm", "node-gyp", "11.0.0"),
    ("npm", "zod", "4.6.7"),
]


def files(registry: str, name: str, version: str) -> dict[str, bytes]:
    """Those that Tactful reads, less bundles."""
    if not (folder := CACHE / "releases" / f"{name}-{version}").exists():
        fetch(registry, name, version, folder)
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    contents = {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and not reason_for_path(name) and ".dist-info/" not in name
    }
    return {name: data for name, data in contents.items() if len(data) < 200 * data.count(b"\n")}


def changes(lines: int, scratch: Path) -> Iterator[History]:
    """For each step, the edits of files drawn at random until they add that many lines."""
    for registry, name, *versions in STEPS:
        old, new = (files(registry, name, version) for version in versions)
        random.Random(0).shuffle(paths := sorted(new))
        chosen, room = [], lines
        for path in paths:
            known = set(old.get(path, b"").splitlines())
            if 0 < (added := sum(line not in known for line in new[path].splitlines())) <= room:
                chosen.append(path)
                room -= added
            if room < lines / 20:
                break
        history = History(scratch / name / "repository")
        history.commit({path: old[path] for path in chosen if path in old}, "Start")
        history.git("switch", "-c", "change")
        history.commit({path: new[path] for path in chosen}, f"Release {name} {versions[1]}")
        yield history


def corpus(lines: int) -> Path:
    """Files drawn at random, so that a small corpus is like a large one."""
    every = [(f"{pin[1]}/{name}", data) for pin in CORPUS for name, data in files(*pin).items()]
    random.Random(0).shuffle(every)
    shutil.rmtree(folder := CACHE / f"corpus-{lines}", ignore_errors=True)
    history = History(folder)
    for name, data in every:
        history.write({name: data})
        if (lines := lines - data.count(b"\n")) <= 0:
            return folder
    raise SystemExit(f"The corpus is {lines:,} lines short")
