"""Fit low-rank matrices to a team's examples, with peft."""

import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from tqdm import tqdm

from tactful.core.errors import InputError
from tactful.detect.detector import PLENTIFUL
from tactful.inference.adapter import WATCHED
from tactful.inference.folder import ModelFolder
from tactful.inference.screen import Screen
from tactful_train import loop
from tactful_train.adapter import graph
from tactful_train.adapter.settings import GENERAL, Settings
from tactful_train.data.rows import Row, read_rows
from tactful_train.detector.examples import Example, examples
from tactful_train.detector.network import LABELS
from tactful_train.detector.training import forward
from tactful_train.loop import MASKED

GENERAL_SHARE = 0.1
GENERAL_WEIGHT = 2.0
RATE = 2e-3
CLOSE_ENOUGH = 0.02
"""A row that is already right is left alone, where a hard label would go on pushing it."""
_BATCH_TOKENS = 450
_STRETCH = 3
"""Epochs between looks at which general examples are slipping."""


@dataclass(frozen=True)
class _Item:
    """A row is as toxic as its worst passage."""

    passages: list[Example]
    row: Row
    weight: float


def fit(folder: ModelFolder, rows: Sequence[Row], settings: Settings) -> dict[str, np.ndarray]:
    """The arrays of the adapter's weights file."""
    rng = random.Random(settings.seed)
    torch.manual_seed(settings.seed)
    model, tokenizer = graph.dequantized(folder), folder.tokenizer()
    depth = model.config.num_hidden_layers
    if any(not 0 <= layer < depth for layer in settings.layers or ()):
        raise InputError(f"The model's layers are 0 to {depth - 1}", "Change --layers.")
    config = LoraConfig(
        r=settings.rank,
        lora_alpha=settings.alpha,
        target_modules=["query", "value"],
        layers_to_transform=settings.layers,
    )
    inject_adapter_in_model(config, model)
    ours = _items(tokenizer, rows, 1.0)
    general = _items(tokenizer, read_rows(folder.path / GENERAL), GENERAL_WEIGHT)
    count = min(len(general), round(len(ours) * GENERAL_SHARE / (1 - GENERAL_SHARE)))
    scales = folder.setting("calibration")
    for epoch in tqdm(range(0, settings.epochs, _STRETCH), "Training", disable=None):
        epochs = min(_STRETCH, settings.epochs - epoch)
        reminders = _weakest(model, scales, general) if epoch else rng.sample(general, len(general))
        steps = [
            batch
            for at in range(epochs)
            for batch in loop.batches(
                ours + reminders[at::epochs][:count], _length, _BATCH_TOKENS, rng
            )
        ]
        rate = RATE * (1 - epoch / settings.epochs)
        with tempfile.TemporaryDirectory() as scratch:
            loop.fit(model, steps, partial(_loss, model, scales), rate, Path(scratch, "adapter.pt"))
    arrays = {WATCHED: _watched(folder, ours, general)}
    for name, module in model.named_modules():
        if hasattr(module, "lora_A"):
            *_, layer, _, _, part = name.split(".")
            a, b = (
                side["default"].weight.detach().cpu().T for side in (module.lora_A, module.lora_B)
            )
            arrays[f"{layer}.{part}.a"] = a.half().numpy()
            arrays[f"{layer}.{part}.b"] = (b * module.scaling["default"]).half().numpy()
    return arrays


def _items(tokenizer: Tokenizer, rows: Sequence[Row], weight: float) -> list[_Item]:
    unlabelled = (list(examples(tokenizer, [Row(row.text, kind=row.kind)])) for row in rows)
    return [_Item(parts, row, weight) for parts, row in zip(unlabelled, rows, strict=True) if parts]


def _length(item: _Item) -> int:
    return sum(len(passage.ids) for passage in item.passages)


def _read(model: torch.nn.Module, scales: dict[str, Any], batch: list[_Item]) -> dict[str, Any]:
    """The logits of each row's worst passage, calibrated, so that thresholds keep their meaning."""
    parts = [passage for item in batch for passage in item.passages]
    logits = forward(model, parts)
    places = [scales[part.place.context.name.lower()] for part in parts]
    scale, shift = (loop.tensor([place[key] for place in places]) for key in ("scale", "shift"))
    logits["toxic"] = scores = logits["toxic"] * scale + shift
    sizes = [len(item.passages) for item in batch]
    worst = [int(at[int(scores[at].argmax())]) for at in torch.arange(len(parts)).split(sizes)]
    return {head: values[worst] for head, values in logits.items()}


def _weakest(model: torch.nn.Module, scales: dict[str, Any], general: list[_Item]) -> list[_Item]:
    """The general examples, those first that the adapter is nearest to getting wrong."""
    margins = []
    with torch.inference_mode():
        for batch in loop.batches(general, _length, 4 * _BATCH_TOKENS, random.Random(0)):
            scores = _read(model, scales, batch)["toxic"].tolist()
            margins += [
                (s if item.row.toxic else -s, item) for s, item in zip(scores, batch, strict=True)
            ]
    return [item for _, item in sorted(margins, key=lambda pair: pair[0])]


def _loss(model: torch.nn.Module, scales: dict[str, Any], batch: list[_Item]) -> torch.Tensor:
    logits = _read(model, scales, batch)
    toxic = loop.tensor([float(bool(item.row.toxic)) for item in batch])
    weights = loop.tensor([item.weight for item in batch])
    weights *= (logits["toxic"].detach().sigmoid() - toxic).abs() > CLOSE_ENOUGH
    total = binary_cross_entropy_with_logits(logits["toxic"], toxic, weights, reduction="sum")
    for head in ("category", "severity"):
        given = (getattr(item.row, head) if item.row.toxic else None for item in batch)
        labels = loop.tensor([LABELS[head].index(value) if value else MASKED for value in given])
        total += 0.3 * cross_entropy(logits[head], labels, reduction="sum")
    return total / 16


def _watched(folder: ModelFolder, ours: list[_Item], general: list[_Item]) -> np.ndarray:
    """Word pieces that mark the toxic examples which the first stage would clear."""
    screen, bar = Screen(folder), folder.setting("screen", "bar")

    def pieces(item: _Item) -> set[int]:
        return {piece for passage in item.passages for piece in passage.ids}

    clean = Counter(
        piece for item in ours + general if not item.row.toxic for piece in pieces(item)
    )
    toxic = Counter(piece for item in ours if item.row.toxic for piece in pieces(item))
    watched = set()
    for item in (item for item in ours if item.row.toxic and item.row.kind in PLENTIFUL):
        if max(screen.logits([part.ids for part in item.passages])) < bar:
            telling = max(sorted(pieces(item)), key=lambda piece: toxic[piece] / (clean[piece] + 1))
            watched.add(telling)
    return np.array(sorted(watched), np.int32)
