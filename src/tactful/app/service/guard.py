"""What every request passes before its body is read: the token, the queue and the size limit."""

import asyncio
import hmac
import time
from collections import Counter

from fastapi import HTTPException, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tactful.app import output
from tactful.app.service.answers import busy, problem
from tactful.app.service.metrics import Metrics
from tactful.app.service.settings import Settings

API = "/v1/"
BODY_SECONDS = 60


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, metrics: Metrics) -> None:
        self._app, self._settings, self._metrics = app, settings, metrics
        self._in_hand: Counter[str] = Counter()
        """The API and the webhooks each have their own places."""
        self._too_large = f"The body is over {settings.max_body // 1_000_000} MB. Split it."
        metrics.in_hand.set_function(lambda: self._in_hand[API])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, size = time.perf_counter(), 0, 0

        async def limited() -> Message:
            nonlocal size
            try:
                async with asyncio.timeout(started + BODY_SECONDS - time.perf_counter()):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The body came too slowly. Send it again.") from None
            if (size := size + len(message.get("body", b""))) > self._settings.max_body:
                raise HTTPException(413, self._too_large)
            return message

        async def noted(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        door = next((door for door in (API, "/webhooks/") if scope["path"].startswith(door)), "")
        refusal = self._refusal(Headers(scope=scope), door)
        place = int(bool(door) and not refusal)
        self._in_hand[door] += place
        try:
            await (refusal or self._app)(scope, limited, noted)
        except Exception as error:  # Its message and traceback could quote scanned text.
            output.log(f"unexpected {type(error).__name__} in a request")
            if not status:
                await problem(500, "An unexpected error. Please report it.")(scope, receive, noted)
        finally:
            self._in_hand[door] -= place
        route = getattr(scope.get("route"), "path", "other")
        return self._metrics.note(route, status, time.perf_counter() - started)

    def _refusal(self, headers: Headers, door: str) -> Response | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token = self._settings.token
        is_known = hmac.compare_digest(given.strip().encode("latin-1"), token.encode())
        if door == API and token and not (scheme.lower() == "bearer" and is_known):
            return problem(
                401, "The token is missing or wrong. Send `Authorization: Bearer TOKEN`."
            )
        if int(headers.get("content-length", 0)) > self._settings.max_body:
            return problem(413, self._too_large)
        return busy() if self._in_hand[door] >= self._settings.queue else None
