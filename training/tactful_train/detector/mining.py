"""Find the real fragments that are worth reading: the highest-scoring and the disputed."""

import logging
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from tqdm import tqdm

from tactful.detect.preparation import passages
from tactful.inference.folder import ModelFolder
from tactful.inference.screen import Screen
from tactful_train.data.rows import Row, read_rows, write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.evaluation import scoring
from tactful_train.recipe import Mining

HARMLESS = 0.02
_BATCH = 20_000
log = logging.getLogger(__name__)


def mine(sources: Sources, settings: Mining, models: Path, number: int) -> None:
    """The first stage ranks a round's fragments, and the encoder reads the most suspect.

    `candidates.jsonl` gets those to label; `harmless.jsonl` those that the encoder cleared.
    """
    out = sources.round(number)
    rows = sources.fragments(f"mining-{number}")
    if not (out / "suspects.jsonl").exists():
        order = np.argsort(-_suspicion(models, rows), kind="stable")[: settings.read]
        write_json_lines(out / "suspects.jsonl", (rows[at].record() for at in order))
    suspects = sources.trainable(read_rows(out / "suspects.jsonl"))
    pipeline = scoring.load(models)
    scored = [
        item
        for start in tqdm(range(0, len(suspects), _BATCH // 10), "encoder", disable=None)
        for item in scoring.score(pipeline, suspects[start : start + _BATCH // 10])
    ]
    highest = sorted(scored, key=lambda item: -item.score)[: settings.highest]
    chosen = {item.row.key for item in highest}
    rest = [item for item in scored if item.row.key not in chosen]
    disputed, rest = rest[: settings.disputed], rest[settings.disputed :]
    write_json_lines(
        out / "candidates.jsonl",
        (i.row.record() | {"score": round(i.score, 3)} for i in highest + disputed),
    )
    write_json_lines(out / "harmless.jsonl", (i.row.record() for i in rest if i.score < HARMLESS))
    findings = sum(item.level is not None for item in scored)
    log.info("%d findings in %d fragments; see %s", findings, len(rows), out / "candidates.jsonl")


def _suspicion(models: Path, rows: list[Row]) -> np.ndarray:
    batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        found = pool.map(partial(suspicion, models), batches)
        return np.concatenate(list(tqdm(found, "first stage", len(batches), disable=None)))


def suspicion(models: Path, rows: list[Row]) -> np.ndarray:
    """For each row, the first stage's highest logit."""
    folder = ModelFolder(models / "detector")
    parts = [(at, part.text) for at, r in enumerate(rows) for part in passages(r.text, r.kind)]
    encodings = folder.tokenizer().encode_batch_fast([text for _, text in parts])
    highest = np.full(len(rows), -np.inf)
    logits = Screen(folder).logits([found.ids for found in encodings])
    np.maximum.at(highest, [at for at, _ in parts], logits)
    return highest
