"""What the two platforms' clients share: retries, paging, and errors that name their remedy."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from time import sleep, time
from typing import Any, ClassVar

import requests

from tactful.core.errors import (
    ForbiddenError,
    NotFoundError,
    PlatformError,
    RejectedError,
    UnavailableError,
)

PAUSES = (0.2, 1.0, 4.0)
"""Seconds to wait after each passing fault. One more fault ends the run."""
_MAX_RATE_LIMIT_WAIT = 65
_PAGE_SIZE = 100


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str = field(repr=False)
    ca_file: str | None = None
    timeout: int = 30


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    """With names in lower case."""
    body: bytes

    @property
    def message(self) -> str:
        return " ".join(self.body[:300].decode(errors="replace").split())


class Api(ABC):
    name: ClassVar[str]
    permissions: ClassVar[str]
    """How to give a token what Tactful needs."""

    def __init__(self, endpoint: Endpoint, graphql_url: str) -> None:
        self._endpoint = endpoint
        self._graphql_url = graphql_url

    @abstractmethod
    def _send(self, method: str, path: str, query: Mapping[str, Any], body: Any) -> Response:
        """One request through the client library, with its own retries off."""

    def get(self, path: str, **query: Any) -> Any:
        return self._json(self.request("GET", path, query))

    def write(self, method: str, path: str, body: Any = None, *, repeatable: bool = True) -> Any:
        """A write that is not repeatable is sent once: after a fault it may have happened."""
        return self._json(self.request(method, path, {}, body, repeatable=repeatable))

    def pages(self, path: str, key: str | None = None, /, **query: Any) -> Iterator[Any]:
        """Every item of a list. Pages go by number, so the token follows no address it is given."""
        for page in count(1):
            response = self.request("GET", path, {**query, "per_page": _PAGE_SIZE, "page": page})
            items = self._json(response)[key] if key else self._json(response)
            yield from items
            has_next = 'rel="next"' in response.headers.get("link", "") or response.headers.get(
                "x-next-page"
            )
            if not (items and has_next):
                return

    def graphql(self, query: str, **variables: Any) -> Any:
        answer = self.write("POST", self._graphql_url, {"query": query, "variables": variables})
        if errors := answer.get("errors"):
            if errors[0].get("type") in ("RATE_LIMIT", "RATE_LIMITED"):
                raise UnavailableError(
                    f"{self.name}'s query limit is used up", "Run the job again later."
                )
            raise RejectedError(
                f"{self.name} refused a query: {errors[0].get('message')}", self.permissions
            )
        return answer["data"]

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any],
        body: Any = None,
        *,
        repeatable: bool = True,
    ) -> Response:
        what = f"{method} {path}"
        for pause in (*PAUSES, None):
            try:
                response = self._exchange(method, path, query, body)
                if (limit := _rate_limit_wait(response)) is None:
                    return self._checked(response, what)
                wait = limit
            except UnavailableError:
                if pause is None or not repeatable:
                    raise
                wait = pause
            if pause is None or wait > _MAX_RATE_LIMIT_WAIT:
                break
            sleep(wait)
        raise PlatformError(
            f"{self.name}'s rate limit is used up ({what})",
            f"Run the job again in {int(wait // 60) + 1} min, or use a token with its own limit.",
        )

    def _exchange(self, method: str, path: str, query: Mapping[str, Any], body: Any) -> Response:
        try:
            return self._send(method, path, query, body)
        except OSError as error:
            if isinstance(error, requests.exceptions.SSLError) and "CERTIFICATE" in str(error):
                raise PlatformError(
                    f"The TLS certificate of {self._endpoint.url} is not trusted",
                    "Set TACTFUL_CA_FILE to your CA's certificate, in PEM format.",
                ) from error
            # The library's own text can quote a header or a proxy's address, so it is left out.
            raise UnavailableError(
                f"No answer from {self._endpoint.url} to {method} {path} ({type(error).__name__})",
                "Check the address and any proxy settings, then run the job again.",
            ) from error

    def _checked(self, response: Response, what: str) -> Response:
        status = response.status
        if status < 300:
            return response
        said = response.message.replace(self._endpoint.token or "***", "***")
        cause = f"{self.name} answered {status} to {what}: {said}"
        if status >= 500 or status in (408, 409):
            raise UnavailableError(cause, "This usually passes: run the job again.")
        if status == 401:
            raise PlatformError(
                f"{self.name} does not accept the token", "It may have expired: replace it."
            )
        if status == 413 or "too_large" in said:
            raise RejectedError(
                f"{what} is too large for {self.name}", "Split the change, or `exclude` the file."
            )
        if status == 403:
            raise ForbiddenError(cause, self.permissions)
        if status == 404:
            raise NotFoundError(
                cause, f"Check that the token can see this repository. {self.permissions}"
            )
        raise RejectedError(cause, "Check the API's address. If it is right, please report this.")

    def _json(self, response: Response) -> Any:
        try:
            return json.loads(response.body or b"null")
        except ValueError as error:
            raise UnavailableError(
                f"{self._endpoint.url} did not answer in JSON",
                "Check the API's address and any proxy settings.",
            ) from error


def _rate_limit_wait(response: Response) -> float | None:
    """Seconds until a rate-limited request may be sent again. None for any other answer."""
    headers = response.headers
    if response.status != 429 and not (
        response.status == 403 and "rate limit" in response.message.lower()
    ):
        return None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    for prefix in ("x-ratelimit", "ratelimit"):
        if (
            headers.get(f"{prefix}-remaining") == "0"
            and headers.get(f"{prefix}-reset", "").isdigit()
        ):
            return max(1, int(headers[f"{prefix}-reset"]) - time())
    return 60 if response.status == 403 else 5
