"""The settings of every training step, from one TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import TypeAdapter, ValidationError

from tactful.core.errors import InputError


class _Section:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}


@dataclass(frozen=True)
class Sample(_Section):
    """The most fragments to take."""

    per_package: int
    per_file: int


@dataclass(frozen=True)
class Schedule(_Section):
    epochs: int
    rate: float
    batch_tokens: int


@dataclass(frozen=True)
class Encoder(_Section):
    """A pretrained encoder to fine-tune."""

    base: str
    """A name on the Hugging Face hub, or a folder."""
    layers: int
    vocabulary: int
    schedule: Schedule


@dataclass(frozen=True)
class Teacher(_Section):
    encoders: tuple[Encoder, ...]
    earlier_students: bool
    """Whether the last round's student has a vote too."""
    unlabelled: int
    """How many unlabelled texts the teacher scores for the student."""


@dataclass(frozen=True)
class Student(Encoder):
    hard_weight: float
    """The labels' share of the loss where the teacher has a score too."""
    temperature: float
    unsure: tuple[float, float]
    """Unlabelled texts with a teacher's score in this range are left out."""


@dataclass(frozen=True)
class Draws(_Section):
    """What one epoch takes from each pool. A fraction is a share of it; a whole number, rows."""

    written: float
    labelled: float
    toxicr: float
    mined: float
    buried: int
    disguised: int
    grafted: int
    messages: int
    names: int
    chinese: int
    ordinary: int


@dataclass(frozen=True)
class Screen(_Section):
    width: int
    filters: int
    ordinary: int
    schedule: Schedule
    loss: float
    """The share of the encoder's findings on dev that the first stage may clear."""


@dataclass(frozen=True)
class Mining(_Section):
    read: int
    highest: int
    disputed: int


@dataclass(frozen=True)
class Sanitizer(_Section):
    english: str
    vocabulary: int
    broad: Schedule
    ours: Schedule
    chinese: Encoder
    phrases: int


@dataclass(frozen=True)
class Recipe(_Section):
    seed: int
    corpus: dict[str, Sample]
    draws: Draws
    teacher: Teacher
    student: Student
    screen: Screen
    mining: Mining
    sanitizer: Sanitizer


def load(*paths: Path) -> Recipe:
    """Each later file changes only the keys that it has."""
    settings: dict[str, Any] = {}
    for path in paths:
        try:
            settings = _merged(settings, tomllib.loads(path.read_text("utf-8-sig")))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {path}: {error}", "Name a TOML recipe.") from error
    try:
        return TypeAdapter(Recipe).validate_python(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{paths[-1]}: `{'.'.join(map(str, first['loc']))}`: {first['msg']}",
            "Compare it with training/recipe.toml.",
        ) from error


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return old | {
        key: _merged(old[key], value)
        if isinstance(value, dict) and isinstance(old.get(key), dict)
        else value
        for key, value in new.items()
    }
