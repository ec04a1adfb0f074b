"""`tactful serve` in a process of its own."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

from tests.conftest import OF_THE_JOB

TACTFUL = Path(sys.executable).with_name("tactful")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Service:
    def __init__(self, *options, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(OF_THE_JOB)}
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [TACTFUL, "serve", "--port", "0", *map(str, options)],
            env=inherited | {"no_proxy": "127.0.0.1"} | variables,
            stdout=self._log,
            stderr=self._log,
        )
        wait_until(lambda: "\n" in self.log)
        assert "listening on" in self.log, self.log
        self.url = self.log.split()[3]
        token = variables.get("TACTFUL_API_TOKEN")
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def get(self, path):
        return requests.get(self.url + path, headers=self.headers, timeout=60)

    def post(self, path, **body):
        return requests.post(self.url + path, json=body, headers=self.headers, timeout=60)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._log.close()
