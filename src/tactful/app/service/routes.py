"""The service's addresses."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, get_args

from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tactful.app.service import messages, pages, work
from tactful.app.service.answers import answer, busy, problem
from tactful.app.service.bot import Bot
from tactful.app.service.metrics import Metrics
from tactful.app.service.settings import Settings
from tactful.core.batching import THREADS
from tactful.core.change import Kind

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": messages.Problem, "description": meaning}
    for status, meaning in {
        400: "The body, diff, policy or adapter cannot be used",
        401: "The token is missing or wrong",
        413: "The body is too large",
        422: "A key of the body is missing, unknown or of the wrong type",
        429: "The queue is full: try again after `Retry-After` seconds",
    }.items()
}


def api(settings: Settings) -> APIRouter:
    # Only described here: the guard checks the token, before a body is read.
    bearer = [Depends(HTTPBearer(auto_error=False))] if settings.token else []
    router = APIRouter(prefix="/v1", responses=_PROBLEMS, dependencies=bearer)
    workers = ThreadPoolExecutor(max(2, THREADS))

    async def done(job: Callable[[Settings, Any], work.Answer], body: Any) -> Response:
        return await asyncio.wrap_future(workers.submit(lambda: answer(job(settings, body))))

    @router.post("/check", response_model=messages.Report)
    async def check(body: messages.Check) -> Response:
        """Check a diff, from its hunks alone."""
        return await done(work.check, body)

    @router.post("/texts", response_model=messages.Results)
    async def texts(body: messages.Texts) -> Response:
        """Check a batch of texts. The results are in the same order."""
        return await done(work.check_texts, body)

    @router.get("/model", response_model=messages.Model)
    async def model() -> Response:
        """The default thresholds, and the adapters that a request can name."""
        return answer(work.model(settings))

    @router.post("/readings", response_model=messages.Detections)
    async def readings(body: messages.Readings) -> Response:
        """For `--endpoint`: the detector's reading of each passage, before any policy."""
        return await done(work.readings, body)

    @router.post("/rewrite", response_model=messages.Rewritten)
    async def rewrite(body: messages.Rewrite) -> Response:
        """For `--endpoint`: a checked rewrite of one marked text."""
        return await done(work.rewrite, body)

    return router


def webhooks(settings: Settings, bot: Bot) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post("/webhooks/{platform}")
    async def receive(platform: str, request: Request) -> Response:
        if (hooks := settings.hooks.get(platform)) is None:
            return problem(404, "No such webhook is set up. See docs/service.md.")
        body = await request.body()
        if not hooks.is_genuine(request.headers, body):
            return problem(401, "The signature is missing or wrong. Check the webhook's secret.")
        try:
            delivery = hooks.delivery(request.headers, json.loads(body))
        except (ValueError, RecursionError):
            return problem(400, "The body is not JSON. Set the webhook's content type to JSON.")
        if delivery and not bot.accept(delivery):
            return busy()
        return answer({"accepted": delivery is not None}, 202)

    return router


def operations(settings: Settings, metrics: Metrics) -> APIRouter:
    router = APIRouter()

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """Whether the process answers."""
        return {"status": "ok"}

    @router.get("/readyz")
    async def readiness() -> dict[str, str]:
        """Whether it takes work. It listens only between loading its models and being stopped."""
        return {"status": "ready"}

    @router.get("/metrics", response_class=Response)
    async def prometheus() -> Response:
        """Counts and times, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @router.get("/", include_in_schema=False)
    async def try_it() -> Response:
        return pages.page("try.html.j2", kinds=get_args(Kind), needs_token=bool(settings.token))

    @router.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> Response:
        return pages.page("api.html.j2", api=request.app.openapi())

    return router
