"""The training loop: batches of like length, a warm-up and decay, and resumable checkpoints."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator

Example = TypeVar("Example")
log = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 60
MASKED = -100
"""The target that PyTorch's losses ignore."""


@cache
def accelerator() -> Accelerator:
    """A GPU if there is one, with bf16 where the hardware has it."""
    has_bf16 = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if torch.cuda.is_available()
        else torch.cpu._is_avx512_bf16_supported()
    )
    return Accelerator(mixed_precision="bf16" if has_bf16 else "no")


def tensor(values: Any) -> torch.Tensor:
    return torch.tensor(values, device=accelerator().device)


def pad(sequences: Sequence[Sequence[float]], value: float) -> torch.Tensor:
    width = max(map(len, sequences))
    return tensor([[*items, *[value] * (width - len(items))] for items in sequences])


def batches(
    examples: Sequence[Example], length: Callable[[Example], int], tokens: int, rng: random.Random
) -> list[list[Example]]:
    """Shuffled batches of about `tokens` tokens each, padding included."""
    found: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: length(example) + 2 * rng.random()):
        if found[-1] and (len(found[-1]) + 1) * (length(example) + 4) > tokens:
            found.append([])
        found[-1].append(example)
    rng.shuffle(found)
    return found


def fit(
    model: torch.nn.Module,
    steps: Sequence[list[Example]],
    loss_of: Callable[[list[Example]], torch.Tensor],
    rate: float,
    checkpoint: Path,
    after_step: Callable[[int], object] = lambda _: None,
) -> None:
    """Train on each batch in turn. Carries on from `checkpoint` if it is of this very run."""
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    model.to(accelerator().device).train()
    optimizer = torch.optim.AdamW(parameters, lr=rate, weight_decay=0.01, fused=True)
    run = [rate, sum(parameter.numel() for parameter in parameters), *map(len, steps)]
    done = 0
    if checkpoint.exists() and (state := torch.load(checkpoint))["run"] == run:
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
        log.info("%s: carrying on from step %d", checkpoint.stem, done)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    losses: list[float] = []
    started = saved = time.monotonic()
    for step, batch in enumerate(steps[done:], done + 1):
        torch.manual_seed(step)
        share = step / (len(steps) + 1)
        optimizer.param_groups[0]["lr"] = rate * min(share / 0.05, (1 - share) / 0.95)
        with accelerator().autocast():
            loss = loss_of(batch)
        accelerator().backward(loss)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        after_step(step)
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state | {"run": run, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            saved = time.monotonic()
            left = (saved - started) / (step - done) * (len(steps) - step) / 60
            mean = sum(losses) / len(losses)
            log.info(
                "%s %d/%d: loss %.4f, %.0f min left", checkpoint.stem, step, len(steps), mean, left
            )
            losses.clear()
    checkpoint.unlink(missing_ok=True)
    model.eval()
