"""The service's two pages, which load nothing from anywhere else."""

import secrets
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader

from tactful.core.assets import TEMPLATES

_PAGES = Environment(loader=FileSystemLoader(TEMPLATES / "service"), autoescape=True)


def page(name: str, **values: Any) -> HTMLResponse:
    nonce = secrets.token_urlsafe()
    allowed = f"script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'"
    return HTMLResponse(
        _PAGES.get_template(name).render(nonce=nonce, **values),
        headers={"Content-Security-Policy": f"default-src 'none'; img-src data:; {allowed}"},
    )
