"""`tactful serve`."""

import os
from argparse import Namespace

from tactful.core.errors import InputError


def run(options: Namespace) -> int:
    try:
        from tactful.app.service import server, settings
    except ModuleNotFoundError as error:
        raise InputError(f"The service needs {error.name}", "Install the `serve` extra.") from error
    server.serve(settings.read(options, os.environ))
    return 0
