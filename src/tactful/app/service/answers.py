"""JSON answers, in which scanned text stays text."""

from typing import Any

from fastapi import Response

from tactful.report.escaping import to_json

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def answer(content: Any, status: int = 200) -> Response:
    return Response(to_json(content), status, _HEADERS.get(status), "application/json")


def problem(status: int, message: str) -> Response:
    return answer({"error": message}, status)


def busy() -> Response:
    return problem(429, "The queue is full. Try again in a moment.")
