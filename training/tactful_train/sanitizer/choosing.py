"""Keep the epoch whose edits agree best with the references on dev."""

import logging
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import torch

from tactful_train import loop
from tactful_train.loop import Example

log = logging.getLogger(__name__)


def fit_best(
    model: torch.nn.Module,
    epochs: list[list[list[Example]]],
    loss_of: Callable[[list[Example]], torch.Tensor],
    score: Callable[[], float],
    rate: float,
    out: Path,
) -> None:
    """The choice so far is kept on disk, beside `out`, so that a resumed run has it too."""
    ends, best = list(accumulate(map(len, epochs))), out.with_suffix(".best")

    def choose(step: int) -> None:
        if step not in ends:
            return
        model.eval()
        with torch.inference_mode():
            found = score()
        model.train()
        log.info("epoch %d: edit-level F1 %.3f", ends.index(step) + 1, found)
        if step == ends[0] or found >= torch.load(best)["score"]:
            torch.save({"score": found, "model": model.state_dict()}, best)

    steps = [batch for epoch in epochs for batch in epoch]
    loop.fit(model, steps, loss_of, rate, out.with_suffix(".pt"), choose)
    model.load_state_dict(torch.load(best)["model"])
    best.unlink()
