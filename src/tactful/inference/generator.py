"""The English sanitizer's graphs: a best-first search with a key-value cache."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tactful.core.findings import Intent
from tactful.core.text import Span
from tactful.inference.folder import ModelFolder
from tactful.inference.prompt import prompt_ids

_MAX_INPUT_TOKENS = 110
_ROOM_TO_GROW = 12
_BRANCHES = 3


@dataclass(frozen=True, order=True)
class _Branch:
    doubt: float
    """One less the probability of these tokens."""
    tokens: tuple[int, ...]
    feed: dict[str, Any] = field(compare=False)


class Generator:
    def __init__(self, folder: ModelFolder) -> None:
        graphs = [folder.loading(name) for name in ("decoder.onnx", "encoder.onnx")]
        self._tokenizer = folder.tokenizer()
        self._decoder, self._encoder = (graph.result() for graph in graphs)
        self._start, self._end, self._unknown = map(
            self._tokenizer.token_to_id, ("<pad>", "</s>", "<unk>")
        )
        self._outputs = [output.name for output in self._decoder.get_outputs()]
        self._empty_cache = {
            past.name: np.zeros((1, past.shape[1], 1, past.shape[3]), np.float32)
            for past in self._decoder.get_inputs()
            if past.name.startswith("past_key_values")
        }
        self._least: float = folder.setting("confidence", "en")

    def generate(self, text: str, spans: Sequence[Span], intent: Intent) -> Iterator[str]:
        """The greedy text first. Each later one follows the likeliest turn not yet taken."""
        ids = np.array([prompt_ids(self._tokenizer, text, spans, intent)], np.int64)
        if ids.size > _MAX_INPUT_TOKENS:
            return
        mask = np.ones_like(ids)
        (states,) = self._encoder.run(None, {"input_ids": ids, "attention_mask": mask})
        feed = {"encoder_hidden_states": states, "encoder_attention_mask": mask}
        branches = [_Branch(0.0, (self._start,), feed | self._empty_cache)]
        while branches:
            branch: _Branch | None = heapq.heappop(branches)
            while branch and branch.tokens[-1] != self._end:
                is_endless = len(branch.tokens) > ids.size + _ROOM_TO_GROW
                turns = [] if is_endless else self._step(branch)
                branch = turns[0] if turns else None
                for other in turns[1:]:
                    heapq.heappush(branches, other)
            if branch:
                yield self._tokenizer.decode(branch.tokens).strip()

    def _step(self, branch: _Branch) -> list[_Branch]:
        """The continuations that are likely enough, the best first."""
        has_cache = len(branch.tokens) > 1
        feed = branch.feed | {
            "input_ids": np.array([branch.tokens[-1:]], np.int64),
            "use_cache_branch": np.array([has_cache]),
        }
        logits, *cache = self._decoder.run(self._outputs, feed)
        for name, value in zip(self._outputs[1:], cache, strict=True):
            # What attends to the input is computed at the first step only.
            if not has_cache or ".decoder." in name:
                feed[name.replace("present", "past_key_values")] = value
        chances = np.exp(logits[0, -1] - logits.max())
        chances *= (1 - branch.doubt) / chances.sum()
        return sorted(
            _Branch(1 - float(chances[token]), (*branch.tokens, token), feed)
            for token in np.flatnonzero(chances >= self._least).tolist()
            if token != self._unknown
        )[:_BRANCHES]
