"""Fine-tune T5-small to rewrite a sentence whose toxic words are marked."""

import logging
import random
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer, T5ForConditionalGeneration

from tactful.core.findings import Intent
from tactful.inference.prompt import SPAN_CLOSE, SPAN_OPEN, prompt_ids
from tactful_train import loop, vocabulary
from tactful_train.data import edits
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.loop import MASKED
from tactful_train.recipe import Recipe, Sanitizer, Schedule
from tactful_train.sanitizer import pairs
from tactful_train.sanitizer.choosing import fit_best

MAX_TOKENS = 64
UNCHANGED = 400
WRONG_INTENT = 0.25
"""About as often as the detector mistakes it."""
_WORDY_SETS = ["paradetox", "incivility", "heated-prs", "dwhp-flagged", "satd-prs", "satd-commits"]
Encoded = tuple[list[int], list[int]]
log = logging.getLogger(__name__)


def train(sources: Sources, recipe: Recipe) -> None:
    """First on ParaDetox and our pairs together, then on ours alone."""
    settings, seed = recipe.sanitizer, recipe.seed
    rows = pairs.of_split(sources, "train", chinese=False)
    broad, out = sources.work / "sanitizer-broad", sources.work / "sanitizer-en"
    if not broad.exists():
        paradetox = list(pairs.from_paradetox(sources.public("paradetox")))
        start = _shrunk(sources, settings, settings.english)
        _stage(sources, *start, rows + paradetox, settings.broad, broad, seed)
    if not out.exists():
        _stage(sources, *_shrunk(sources, settings, broad), rows, settings.ours, out, seed)


def _stage(
    sources: Sources,
    model: T5ForConditionalGeneration,
    tokenizer: Tokenizer,
    rows: list[Row],
    schedule: Schedule,
    out: Path,
    seed: int,
) -> None:
    rng = random.Random(seed)  # Its own, so that a run which resumes here has the same batches.
    model.shared.requires_grad_(False)
    epochs = []
    for _ in range(schedule.epochs):
        varied = [
            replace(row, intent=rng.choice(get_args(Intent)))
            if rng.random() < WRONG_INTENT
            else row
            for row in [*rows, *pairs.unchanged(rows, UNCHANGED, rng)]
        ]
        encoded = _encode(tokenizer, varied)
        epochs.append(loop.batches(encoded, lambda pair: len(pair[0]), schedule.batch_tokens, rng))
        log.info("%d pairs", len(encoded))
    dev = _encode(tokenizer, pairs.of_split(sources, "dev", chinese=False))
    score = partial(_score, model, tokenizer, dev)
    fit_best(model, epochs, partial(_loss, model), score, schedule.rate, out)
    model.save_pretrained(out)
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)


def _shrunk(
    sources: Sources, settings: Sanitizer, base: str | Path
) -> tuple[T5ForConditionalGeneration, Tokenizer]:
    """Without the pieces of its vocabulary that developers' English uses least."""
    rows = sources.written("train") + [row for name in _WORDY_SETS for row in sources.public(name)]
    tokenizer, old_ids = vocabulary.cut(
        Tokenizer.from_file(str(base / "tokenizer.json"))
        if isinstance(base, Path)
        else AutoTokenizer.from_pretrained(base).backend_tokenizer,
        [text for row in rows for text in (row.text, row.rewrite or "")],
        settings.vocabulary,
        lambda index, piece: index < 3 or len(piece) == 1 or piece in (SPAN_OPEN, SPAN_CLOSE),
    )
    model = T5ForConditionalGeneration.from_pretrained(base, dropout_rate=0.05)
    embeddings = model.shared.weight.data[old_ids]
    model.resize_token_embeddings(len(old_ids))
    model.shared.weight.data.copy_(embeddings)
    return model, tokenizer


def _encode(tokenizer: Tokenizer, rows: Iterable[Row]) -> list[Encoded]:
    encoded = (
        (prompt_ids(tokenizer, source, spans, intent), tokenizer.encode(target).ids)
        for source, spans, target, intent in pairs.masked(pairs.sentence_pairs(rows))
    )
    unknown = tokenizer.token_to_id("<unk>")
    return [(a, b) for a, b in encoded if max(len(a), len(b)) <= MAX_TOKENS and unknown not in b]


def _loss(model: T5ForConditionalGeneration, batch: list[Encoded]) -> torch.Tensor:
    """On the target alone. Every token weighs the same, in a batch of any size."""
    inputs = loop.pad([source for source, _ in batch], 0)
    labels = loop.pad([target for _, target in batch], MASKED)
    output = model(input_ids=inputs, attention_mask=inputs != 0, labels=labels, use_cache=False)
    return output.loss * (labels >= 0).sum() / 500


def _score(model: T5ForConditionalGeneration, tokenizer: Tokenizer, dev: list[Encoded]) -> float:
    triples = []
    for batch in loop.batches(dev, lambda pair: len(pair[0]), 2000, random.Random(0)):
        inputs = loop.pad([source for source, _ in batch], 0)
        outputs = model.generate(inputs, attention_mask=inputs != 0, max_new_tokens=inputs.shape[1])
        triples += [
            (
                tokenizer.decode(source).partition(": ")[2],
                tokenizer.decode(output),
                tokenizer.decode(target),
            )
            for (source, target), output in zip(batch, outputs.tolist(), strict=True)
        ]
    return edits.agreement(triples)["f1"]
