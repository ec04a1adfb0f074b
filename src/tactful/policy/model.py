"""The keys of `.tactful.yml` and their defaults, from which the JSON Schema derives."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from tactful.core.change import Kind
from tactful.core.findings import Category, Level

POLICY_FILES = (".tactful.yml", ".tactful.yaml")

Cap = Literal["off", "note", "warn", "fail"]
Risk = Literal["missed-threats", "missed-discrimination", "false-alarms"]
NO_ADAPTER = "off"


def _score() -> Any:
    return field(default=None, metadata={"ge": 0, "le": 1})


class _Section:
    __pydantic_config__: ClassVar[dict[str, Any]] = {
        "extra": "forbid",
        "str_strip_whitespace": True,
        "str_min_length": 1,
        "use_attribute_docstrings": True,
    }


@dataclass(frozen=True)
class Scores(_Section):
    """The least score for each level. What is left out comes from the model."""

    note: float | None = _score()
    warn: float | None = _score()
    fail: float | None = _score()

    def __post_init__(self) -> None:
        given = [score for score in (self.note, self.warn, self.fail) if score is not None]
        if given != sorted(given):
            raise ValueError("must rise from note to warn to fail")


@dataclass(frozen=True)
class DeniedTerm(_Section):
    """One of the team's own terms to report."""

    term: str
    suggest: str | None = None
    """What to write instead."""
    level: Level = "warn"


@dataclass(frozen=True, kw_only=True)
class Tuning(_Section):
    """The keys that an override may also set."""

    thresholds: Scores = Scores()
    categories: dict[Category, Cap] = field(default_factory=dict)
    """The highest level for each category."""
    kinds: dict[Kind, Cap] = field(default_factory=dict)
    """The highest level for each kind of text."""
    allow: tuple[str, ...] = ()
    """Phrases that are never judged. The rest of their fragment still is."""
    adapter: str | None = None
    """The folder of a team adapter, from the policy's folder. `off` turns an earlier one off."""


@dataclass(frozen=True, kw_only=True)
class Override(Tuning):
    """Settings for some paths. A later override wins over an earlier one."""

    paths: tuple[str, ...]
    """Patterns in gitignore syntax."""


@dataclass(frozen=True)
class ReportOptions(_Section):
    """What is posted on a pull or merge request."""

    comment: Literal["findings", "always", "never"] = "findings"
    inline: bool = True
    """Whether warnings and failures also get a comment on their line."""
    language: Literal["en", "zh"] = "en"
    template: str | None = None
    """The path of a Jinja template, from the policy's folder."""


@dataclass(frozen=True, kw_only=True)
class Policy(Tuning):
    """Tactful's policy for a repository. Every key is optional."""

    fail_after: int | None = field(default=None, metadata={"ge": 1})
    """This many warnings fail the check."""
    exclude: tuple[str, ...] = ()
    """Files to leave out, in gitignore syntax."""
    overrides: tuple[Override, ...] = ()
    deny: tuple[DeniedTerm, ...] = ()
    protect: tuple[str, ...] = ()
    """Phrases that a rewrite never touches."""
    ignore_authors: tuple[str, ...] = ("dependabot[bot]", "renovate[bot]")
    """Logins, names or e-mail addresses whose text is not judged."""
    override_label: str = "tactful-ok"
    """The label that makes a pull or merge request pass."""
    report: ReportOptions = ReportOptions()
    accept: tuple[Risk, ...] = ()
    """The risks that an adapter's self-check may find without the adapter being refused."""

    @property
    def adapters(self) -> list[str]:
        named = (tuning.adapter for tuning in (self, *self.overrides))
        return list(dict.fromkeys(name for name in named if name and name != NO_ADAPTER))
