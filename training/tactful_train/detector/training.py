"""Train an encoder's heads together, on labels and on what a teacher says."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tactful_train import loop, pretrained
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.detector.examples import Example, Lesson, Place, examples
from tactful_train.detector.mix import Mix
from tactful_train.detector.network import DetectorNetwork
from tactful_train.detector.smoothing import soft_targets
from tactful_train.loop import MASKED
from tactful_train.recipe import Encoder, Recipe

SPAN_WEIGHT = 0.2
HEAD_WEIGHTS = {"category": 0.4, "severity": 0.6, "intent": 0.15}
_WORDY_SETS = ["gitter", "paradetox", "cold", "incivility", "dwhp-flagged", "sgid"]
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Teaching:
    """What a teacher adds to the labels. Without lessons, training is on labels alone."""

    lessons: Mapping[Place, Lesson] = field(default_factory=dict)
    unlabelled: Sequence[Row] = ()
    hard_weight: float = 1.0
    temperature: float = 1.0


def load(folder: Path) -> tuple[DetectorNetwork, Tokenizer]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return DetectorNetwork.from_pretrained(folder).to(loop.accelerator().device), tokenizer


def train(
    sources: Sources, recipe: Recipe, spec: Encoder, out: Path, earlier: Path, teaching: Teaching
) -> None:
    """Starts from the `earlier` round's model if there is one, and else from the pretrained."""
    if (out / "tokenizer.json").exists():
        log.info("%s is already trained", out)
        return
    rng = random.Random(f"{recipe.seed} {out.relative_to(sources.work)}")
    torch.manual_seed(rng.getrandbits(32))
    model, tokenizer = load(earlier) if earlier.exists() else _pretrained(sources, spec)
    mix, soft = Mix(sources, recipe.draws), soft_targets(sources.toxicr("train"))
    taught = [e for e in examples(tokenizer, teaching.unlabelled) if e.place in teaching.lessons]
    steps = []
    for _ in range(spec.schedule.epochs):
        epoch = [*examples(tokenizer, mix.epoch(rng), soft), *taught]
        log.info("%d passages, %d tokens", len(epoch), sum(len(item.ids) for item in epoch))
        steps += loop.batches(epoch, lambda item: len(item.ids), spec.schedule.batch_tokens, rng)
    checkpoint = out.with_suffix(".pt")
    loop.fit(model, steps, lambda b: loss(model, b, teaching), spec.schedule.rate, checkpoint)
    model.save_pretrained(out)
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)


def _pretrained(sources: Sources, spec: Encoder) -> tuple[DetectorNetwork, Tokenizer]:
    rows = sources.written("train") * 10 + (sources.toxicr("train") + sources.labelled("train")) * 3
    rows += sources.fragments("train")[::2]
    rows += [row for name in _WORDY_SETS for row in sources.public(name)]
    config, weights, tokenizer = pretrained.encoder(spec, [row.text for row in rows])
    model = DetectorNetwork(config)
    model.bert.load_state_dict(weights)
    return model, tokenizer


def forward(model: torch.nn.Module, batch: list[Example]) -> dict[str, torch.Tensor]:
    mask = loop.pad([[1] * len(example.ids) for example in batch], 0)
    types = mask * loop.tensor([[example.place.context] for example in batch])
    logits = model(loop.pad([example.ids for example in batch], 1), types, mask)
    return {name: values.float() for name, values in logits.items()}


def loss(model: torch.nn.Module, batch: list[Example], teaching: Teaching) -> torch.Tensor:
    """Sums over rows, on a fixed scale, so that a row weighs the same in a batch of any size."""
    logits = forward(model, batch)
    lessons = [teaching.lessons.get(example.place) for example in batch]
    hard = loop.tensor([teaching.hard_weight if lesson else 1.0 for lesson in lessons])
    hard *= loop.tensor([example.toxic is not None for example in batch])
    toxic = loop.tensor([float(example.toxic or 0) for example in batch])
    span = loop.pad([example.span for example in batch], MASKED)
    total = _binary(logits["toxic"], toxic, hard)
    total += SPAN_WEIGHT * _binary(logits["span"], span == 1, (span != MASKED) * hard[:, None])
    for name, weight in HEAD_WEIGHTS.items():
        labels = loop.tensor([example.labels[name] for example in batch])
        total += weight * cross_entropy(logits[name], labels, ignore_index=MASKED, reduction="sum")
    if any(lessons):
        total += _distillation(logits, batch, lessons, 1 - hard, teaching.temperature)
    return total / 64


def _distillation(
    logits: dict[str, torch.Tensor],
    batch: list[Example],
    lessons: list[Lesson | None],
    weights: torch.Tensor,
    temperature: float,
) -> torch.Tensor:
    """The KL divergence from the teacher at a temperature, for passages and for their tokens."""

    def divergence(
        student: torch.Tensor, teacher: torch.Tensor, weight: torch.Tensor
    ) -> torch.Tensor:
        student, teacher = student / temperature, teacher / temperature
        chances = teacher.sigmoid()
        excess = _binary(student, chances, weight) - _binary(teacher, chances, weight)
        return temperature**2 * excess

    toxic = loop.tensor([lesson.toxic if lesson else 0.0 for lesson in lessons])
    tokens = loop.pad(
        [
            [max(lesson.characters[a:b], default=MASKED) for a, b in example.offsets]
            if lesson
            else [float(MASKED)] * len(example.ids)
            for example, lesson in zip(batch, lessons, strict=True)
        ],
        MASKED,
    )
    on_tokens = divergence(logits["span"], tokens, (tokens != MASKED) * weights[:, None])
    return divergence(logits["toxic"], toxic, weights) + SPAN_WEIGHT / temperature * on_tokens


def _binary(logits: torch.Tensor, chances: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return binary_cross_entropy_with_logits(logits, chances.float(), weights, reduction="sum")
