import io
from functools import partial

import pytest
from openpyxl import Workbook

from tactful_train import cli
from tests.conftest import run_here


def workbook(lines):
    book = Workbook()
    for line in lines:
        book.active.append(line)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def train(capsys):
    return partial(run_here, cli.main, capsys)
