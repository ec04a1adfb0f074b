import pytest

from tactful_train import cli
from tests.conftest import Result


@pytest.fixture
def train(capsys):
    def run(*arguments):
        code = cli.main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run
