"""The bodies of requests and answers, from which the OpenAPI description is made."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tactful.core.change import Kind
from tactful.core.findings import Category, Detection, Intent, Level, Status, Thresholds

MAX_TEXTS = 10_000
Phrases = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=1000)]], Field(max_length=5000)
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Choices(_Request):
    policy: str | dict[str, Any] | None = None
    """The text of a `.tactful.yml`, or the same keys as an object."""
    adapter: str | None = None
    """The name of one of the service's adapters."""
    rewrite: bool = True


class Check(Choices):
    diff: str
    """A unified diff. An empty one passes."""


class Text(_Request):
    text: str
    kind: Kind = "comment"


class Texts(Choices):
    texts: list[str | Text] = Field(max_length=MAX_TEXTS)


class Readings(_Request):
    texts: list[Text]
    allow: Phrases = []
    least: float = Field(0.0, ge=0, le=1)
    """Passages that are plainly under this score may get a quick estimate."""
    adapter: str | None = None
    """The hash of an adapter's weights."""


class Rewrite(Text):
    spans: list[tuple[int, int]] = Field(min_length=1)
    intent: Intent = "none"
    protect: Phrases = []
    allow: Phrases = []
    adapter: str | None = None


class Problem(BaseModel):
    error: str = Field(description="The cause and its remedy.")


class Result(BaseModel):
    toxic: bool
    score: float
    spans: list[tuple[int, int]]
    category: Category | Literal["denied"] | None
    severity: int | None
    level: Level | None
    rewrite: str | None


class Results(BaseModel):
    results: list[Result]


class Report(BaseModel):
    """What `tactful check --format json` prints."""

    version: int
    status: Status
    scanned: dict[str, int]
    skipped: list[dict[str, str]]
    unread: list[str]
    exemptions: int
    findings: list[dict[str, Any]]
    overruled: list[dict[str, Any]]


class Model(BaseModel):
    version: str
    thresholds: Thresholds
    adapters: dict[str, str] = Field(description="The hash of each adapter, by its name.")


class Detections(BaseModel):
    readings: list[list[Detection]]


class Rewritten(BaseModel):
    rewrite: str | None
