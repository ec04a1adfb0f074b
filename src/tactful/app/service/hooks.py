"""What the bot needs from a platform's webhooks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from tactful.platforms.interface import Target


@dataclass(frozen=True)
class Delivery:
    subject: str
    """Names the change. A check reads the change as it is by then, so one serves many events."""
    target: Callable[[], Target | str] = field(compare=False)
    """Talks to the platform, so it is called in the background."""


class Hooks(Protocol):
    def is_genuine(self, headers: Mapping[str, str], body: bytes) -> bool: ...

    def delivery(self, headers: Mapping[str, str], event: Any) -> Delivery | None:
        """None for an event that calls for no check. No address in `event` is ever used."""
