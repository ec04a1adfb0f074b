"""Train the first stage to pass on whatever the labels or the encoder find suspect."""

import random
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, embedding

from tactful.detect.detector import PLENTIFUL
from tactful.detect.preparation import passages
from tactful.inference.cascade import MAX_TOKENS
from tactful.inference.screen import WINDOW
from tactful_train import loop
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.detector import training, variations
from tactful_train.recipe import Recipe

Example = tuple[list[int], float, float]
"""Word pieces, a target and a weight."""
MISS_WEIGHT = 3.0
LOOK_ALIKE_WEIGHT = 0.1
"""Telling abuse from its harmless twin is the encoder's job, so those rows count for little."""
_PADDING = 1


class _Network(torch.nn.Module):
    """A piece is a projection of the encoder's embedding, so rare words start near their kin."""

    def __init__(self, embeddings: torch.Tensor, width: int, filters: int) -> None:
        super().__init__()
        self.register_buffer("known", (embeddings - embeddings.mean(0)) / embeddings.std(), False)
        self.projection = torch.nn.Linear(embeddings.shape[1], width, bias=False)
        self.learned = torch.nn.Parameter(torch.zeros(len(embeddings), width))
        self.filters = torch.nn.Linear(WINDOW * width, filters)
        self.votes = torch.nn.Linear(filters, 1)

    def pieces(self, ids: torch.Tensor) -> torch.Tensor:
        return (self.projection(self.known[ids]) + self.learned[ids]).tanh()

    def forward(self, texts: list[list[int]]) -> torch.Tensor:
        ids = loop.pad([[*ids, *[_PADDING] * (WINDOW - 1)] for ids in texts], _PADDING)
        distinct, indexes = ids.unique(return_inverse=True)
        pieces = embedding(indexes, dropout(self.pieces(distinct), 0.15, self.training))
        count = ids.shape[1] - WINDOW + 1
        found = self.filters(torch.cat([pieces[:, at : at + count] for at in range(WINDOW)], -1))
        strongest = found.masked_fill(ids[:, :count, None] == _PADDING, -1e4).max(1).values
        return self.votes(dropout(strongest.relu(), 0.2, self.training))[:, 0]


def train(sources: Sources, recipe: Recipe, student: Path, out: Path) -> None:
    settings, rng = recipe.screen, random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    encoder, tokenizer = training.load(student)
    model = _Network(encoder.get_input_embeddings().weight.data, settings.width, settings.filters)
    written = sources.trainable(sources.written("train"))
    labelled = [row for row in sources.training_rows() if row.toxic or row.kind in PLENTIFUL]
    fixed = _examples(tokenizer, labelled + sources.from_rounds("harmless"), LOOK_ALIKE_WEIGHT)
    fragments = sources.fragments("train")
    fragments = rng.sample(fragments, min(settings.ordinary, len(fragments)))
    fragments = [row for row in sources.trainable(fragments) if row.digest not in sources.labels]
    ordinary = _examples(tokenizer, fragments, 1.0)
    sentences = [row for row in fragments if row.kind == "comment" and len(row.text) < 150]
    toxic = [row for row in written if row.toxic and row.kind != "identifier"]
    steps = []
    for _ in range(settings.schedule.epochs):
        varied = [
            variations.buried(row, sentences, rng)
            if rng.random() < 0.8
            else variations.misspelt(row, rng)
            for row in rng.sample(toxic, len(toxic) // 3)
        ]
        epoch = fixed + _examples(tokenizer, varied, 1.0) + rng.sample(ordinary, len(ordinary) // 2)
        steps += loop.batches(epoch, lambda item: len(item[0]), settings.schedule.batch_tokens, rng)

    def loss(batch: list[Example]) -> torch.Tensor:
        texts, targets, weights = zip(*batch, strict=True)
        logits = model(texts).float()
        total = binary_cross_entropy_with_logits(
            logits, loop.tensor(targets), loop.tensor(weights), reduction="sum"
        )
        return total / 512

    loop.fit(model, steps, loss, settings.schedule.rate, out.with_suffix(".pt"))
    _save(model.cpu(), out)


def _examples(tokenizer: Tokenizer, rows: list[Row], clean_weight: float) -> list[Example]:
    parts = [
        (part.text, bool(row.toxic and (not row.spans or part.from_fragment(row.spans))), row.toxic)
        for row in rows
        for part in passages(row.text, row.kind)
    ]
    encodings = tokenizer.encode_batch_fast([text for text, _, _ in parts])
    return [
        (found.ids, float(toxic), MISS_WEIGHT if toxic else clean_weight)
        for found, (_, toxic, in_toxic_row) in zip(encodings, parts, strict=True)
        if len(found) <= MAX_TOKENS and (toxic or not in_toxic_row)
    ]


@torch.no_grad()
def _save(model: _Network, out: Path) -> None:
    """In whole numbers. The last bias is left to the calibration."""
    filters, votes = model.filters.weight.T, model.votes.weight[0]
    filter_unit, vote_unit = filters.abs().max() / 127, votes.abs().max() / 127
    whole = {
        "pieces": (model.pieces(torch.arange(len(model.known))) * 127, np.int8),
        "filters": (filters / filter_unit, np.int8),
        "biases": (model.filters.bias * 127 / filter_unit, np.int32),
        "votes": (votes / vote_unit, np.int8),
    }
    arrays = {name: value.round().numpy().astype(kind) for name, (value, kind) in whole.items()}
    np.savez(out, unit=float(filter_unit * vote_unit / 127), **arrays)
