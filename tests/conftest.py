import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from tactful.app import cli
from tests import adapters
from tests.fakes.chat import Chat
from tests.fakes.github import GitHub
from tests.fakes.gitlab import GitLab
from tests.fakes.history import History
from tests.fakes.server import TOKEN

ROOT = Path(__file__).parents[1]
OF_THE_JOB = ("GITHUB_", "GITLAB_", "CI_", "INPUT_", "TACTFUL_", "GIT_", "FORCE_COLOR", "NO_COLOR")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def findings(self):
        return self.json["findings"]

    @property
    def places(self):
        return sorted(
            (finding["path"] or finding["kind"], finding["line"]) for finding in self.findings
        )

    @property
    def error(self):
        """The one message of a run that could not finish."""
        assert (self.code, self.err.count("\n")) == (2, 1), self.err
        assert "TACTFUL_DEBUG" not in self.err
        return self.err


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """An empty working folder, and none of the variables of a job that runs the tests."""
    for name in [name for name in os.environ if name.startswith(OF_THE_JOB)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "workspace").mkdir()
    monkeypatch.chdir(tmp_path / "workspace")
    return tmp_path / "workspace"


def run_here(main, capsys, *arguments):
    """Runs a command in this process, where the models stay loaded."""
    return Result(main([str(argument) for argument in arguments]), *capsys.readouterr())


@pytest.fixture
def tactful(capsys):
    return partial(run_here, cli.main, capsys)


@pytest.fixture
def history(tmp_path):
    history = History(tmp_path / "origin")
    history.commit({"README.md": "# Pool\n"}, "Start")
    history.git("switch", "-c", "change")
    return history


@pytest.fixture
def serve(history):
    started = []

    def start(kind, tls=None):
        started.append(kind(history, tls))
        return started[-1]

    yield start
    for platform in started:
        platform.close()
        if platform.broken:
            raise platform.broken


@pytest.fixture(params=[GitHub, GitLab])
def platform(request, serve):
    return serve(request.param)


@pytest.fixture
def github(serve):
    return serve(GitHub)


@pytest.fixture
def gitlab(serve):
    return serve(GitLab)


@pytest.fixture
def ci(tactful, tmp_path, monkeypatch):
    """Runs `tactful ci` against a fake. Waits are noted in `ci.waits`, not sat out."""

    def run(platform, *arguments, form="json", **variables):
        with monkeypatch.context() as patch:
            for module in ("http", "publishing", "gitlab.source"):
                patch.setattr(f"tactful.platforms.{module}.sleep", run.waits.append)
            for name, value in (platform.environment(tmp_path) | variables).items():
                patch.setenv(name, value)
            result = tactful("ci", "--format", form, *arguments)
        assert TOKEN not in result.out + result.err
        return result

    run.waits = []
    return run


@pytest.fixture
def entrypoint(tmp_path):
    """Runs entrypoint.py in a process of its own, as the image does."""

    def run(platform, *arguments, **variables):
        environment = {**os.environ, **platform.environment(tmp_path), **variables}
        command = [sys.executable, "-I", ROOT / "entrypoint.py", *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def chat():
    server = Chat()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="session")
def team_adapters(tmp_path_factory):
    """A folder with `zero`, which changes nothing, and `blind`, which misses threats."""
    folder = tmp_path_factory.mktemp("adapters")
    adapters.write(folder / "zero", adapters.matrices(0))
    adapters.write(folder / "blind", adapters.matrices(1))
    return folder
