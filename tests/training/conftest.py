import io

import pytest
from openpyxl import Workbook

from tactful_train import cli
from tests.conftest import Result


def workbook(lines):
    book = Workbook()
    for line in lines:
        book.active.append(line)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def train(capsys):
    def run(*arguments):
        code = cli.main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run
