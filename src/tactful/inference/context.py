"""What the detector is asked."""

from enum import IntEnum
from typing import NamedTuple


class Context(IntEnum):
    """What the encoder is told of a passage's kind, as its token type."""

    SOURCE = 0
    REMARK = 1
    """From a review, where people let more grumbling pass."""
    NAME = 2
    """An identifier's words, which are mostly abbreviations and hardly ever rude."""


class Question(NamedTuple):
    text: str
    context: Context
    may_clear: bool
    """Whether the first stage's word is enough."""
