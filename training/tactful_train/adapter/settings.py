"""How an adapter is trained. Its manifest keeps these, so that it can be trained again."""

from dataclasses import dataclass

MAX_RANK = 64
GENERAL = "general.jsonl"
"""The examples beside the detector that are mixed in against forgetting."""


@dataclass(frozen=True)
class Settings:
    rank: int = 8
    alpha: int = 16
    layers: list[int] | None = None
    """None means all."""
    epochs: int = 9
    seed: int = 0
