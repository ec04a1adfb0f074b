"""The other tools. None parses code, so each is handed the fragments that Tactful cuts."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.processes import Command
from benchmarks.releases import CACHE

from tactful.core.change import Extraction, Fragment, RawFile, Skipped
from tactful.extract import jobs
from tactful_train.evaluation import judges

TRAINING = Path(".cache/venv-train/bin").absolute()
_TEXTS = "import json; texts = json.load(open('texts.json'))"
_TIMED = """
import time
from tactful_train.evaluation import judges
classify = judges.load_toxic_bert()
started = time.perf_counter()
classify(texts)
print(len(texts) / (time.perf_counter() - started))
"""


def fragments(files: Iterable[RawFile | Skipped]) -> list[Fragment]:
    found = (found for found, _ in jobs.extractions(files) if isinstance(found, Extraction))
    return [fragment for extraction in found for fragment in extraction.fragments]


def commands(texts: Sequence[str], folder: Path) -> dict[str, Command]:
    """alt-profanity-check has an environment of its own, where it starts sooner."""
    (folder / "texts.json").write_text(json.dumps(texts))
    if not (python := CACHE / "profanity/bin/python").exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "alt-profanity-check"], check=True)
    profanity = f"{_TEXTS}; import profanity_check; profanity_check.predict_prob(texts)"
    return {
        "alex": Command(judges.alex_command(CACHE / "alex"), folder),
        "alt-profanity-check": Command([python, "-c", profanity], folder),
        "Detoxify": Command([TRAINING / "python", "-c", _TEXTS + _TIMED], folder),
    }
