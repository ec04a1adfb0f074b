"""Put the service together, run it, and stop it gracefully."""

import signal
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from tactful import __version__
from tactful.app import output
from tactful.app.service import routes, work
from tactful.app.service.answers import problem
from tactful.app.service.bot import Bot
from tactful.app.service.guard import Guard
from tactful.app.service.metrics import Metrics
from tactful.app.service.settings import Settings
from tactful.core.errors import InputError, TactfulError


def serve(settings: Settings) -> None:
    work.warm_up(settings)
    metrics = Metrics()
    bot = Bot(settings.queue, metrics.note_delivery)
    config = uvicorn.Config(
        _application(settings, metrics, bot),
        log_level="warning",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=settings.grace,
    )
    listener = _listen(settings)
    host, port = listener.getsockname()[:2]
    output.log(f"listening on http://{f'[{host}]' if ':' in host else host}:{port}")
    # uvicorn raises the signal again when it has stopped, and the bot must outlive that.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    bot.stop(settings.grace)
    output.log("stopped")


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {settings.host}:{settings.port}: {error}",
            "Choose another --port or --host.",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _application(settings: Settings, metrics: Metrics, bot: Bot) -> FastAPI:
    app = FastAPI(title="Tactful", version=__version__, docs_url=None, redoc_url=None)
    for router in (
        routes.api(settings),
        routes.webhooks(settings, bot),
        routes.operations(settings, metrics),
    ):
        app.include_router(router)
    app.add_middleware(Guard, settings=settings, metrics=metrics)

    @app.exception_handler(TactfulError)
    async def unusable(_: Request, error: TactfulError) -> Response:
        return problem(400, str(error))

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        response = problem(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        deepest = max(error.errors(), key=lambda found: len(found["loc"]))
        place = ".".join(str(part)[:60] for part in deepest["loc"])
        is_long = deepest["type"].endswith("too_long")
        remedy = "Split it" if is_long else "Send application/json, as /docs describes"
        return problem(422, f"{place}: {deepest['msg']}. {remedy}.")

    return app
