"""Ask a language model behind an OpenAI-compatible endpoint for one JSON object."""

import json
from dataclasses import dataclass, field
from typing import Any

from tactful.core.errors import InputError, UnavailableError

_MAX_TOKENS = 400


@dataclass(frozen=True)
class Chat:
    url: str
    """The API's base, which usually ends in `/v1`."""
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 30

    def __post_init__(self) -> None:
        if not self.url.startswith(("https://", "http://")):
            raise InputError(
                "The language model's address is not a URL",
                "It must start with https:// or http://.",
            )

    def ask(self, instructions: str, text: str, schema: dict[str, Any]) -> dict[str, Any] | None:
        """None if the reply holds no JSON object. `schema` gives the object's properties."""
        import requests

        shape = {"type": "object", "properties": schema, "required": list(schema)}
        body = {
            "model": self.model,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": text},
            ],
            "temperature": 0,
            "seed": 0,
            "max_tokens": _MAX_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": shape},
            },
        }
        try:
            response = requests.post(
                f"{self.url.rstrip('/').removesuffix('/chat/completions')}/chat/completions",
                json=body,
                headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                timeout=self.timeout,
                allow_redirects=False,
            )
        except (OSError, ValueError) as error:
            # The library's own text can quote the key or a proxy's address.
            raise UnavailableError(
                f"The language model's endpoint did not answer ({type(error).__name__})",
                "Check its address.",
            ) from error
        if response.status_code != 200:
            raise UnavailableError(
                f"The language model's endpoint answered {response.status_code}",
                "Check its address, the model's name and the key.",
            )
        try:
            content = response.json()["choices"][0]["message"]["content"]
            answer: dict[str, Any] = json.loads(
                content[content.index("{") : content.rindex("}") + 1]
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        return answer
