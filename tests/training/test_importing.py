"""The importers, on small files in each set's published layout."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tactful.core.errors import InputError
from tactful_train.data import formats, importing, leaks
from tactful_train.data.sources import Sources
from tests.conftest import ROOT
from tests.training.conftest import workbook


def test_toxicr_loses_its_test_split_its_ties_and_its_duplicates():
    def record(text, toxic, spans="[]"):
        return {"text": text, "is_toxic": toxic, "spans": spans}

    many = list(formats.rows("toxicr", [record(f"comment {n}", None) for n in range(1000)]))
    assert 810 < len(many) < 890
    assert 70 < sum(row.split == "dev" for row in many) < 130
    one, other = many[0].text, many[1].text
    votes = [record(f"{one}!", 0), record(one, 1, "[0, 1, 2, 5]"), record(one.upper(), 1)]
    (row,) = formats.rows("toxicr", [*votes, record(other, 0), record(other, 1)])
    assert (row.text, row.toxic, row.spans) == (one, 1, [(0, 3), (5, 6)])


def test_incivility_loses_a_fifth_of_its_threads_whole():
    records = [
        {"issue_id": str(n // 2), "tbdf": "", "comment_body": "@kim hi"} for n in range(1000)
    ]
    rows = list(formats.rows("incivility", records))
    assert 750 < len(rows) == 2 * len({row.group for row in rows}) < 850
    assert rows[0].text == "@user hi"


def test_a_local_folder_gives_the_sets_that_it_has(workspace):
    (path := workspace / "raw/WSU-SEAL/toxicity-dataset/Dataset").mkdir(parents=True)
    lines = [("message", "is_toxic"), ("itâ€™s broken", 1), (None, None)]
    (path / "gitter_ethereum-labeled.xlsx").write_bytes(workbook(lines))
    importing.import_all(sources := Sources(ROOT / "training/data", workspace / "work"), workspace)
    assert [(row.text, row.toxic) for row in sources.public("gitter")] == [("it’s broken", 1)]
    assert sources.public("cold") == []


def test_a_download_is_from_the_pinned_commit_and_a_failed_one_is_an_error(workspace):
    commit = "WSU-SEAL/ToxiSpanSE/869fefc4829c2d2c062bc6d0b173a95dc0136f3f"
    (path := workspace / commit / "models").mkdir(parents=True)
    lines = [("text", "is_toxic", "spans"), *((f"comment {n}", 0, "[]") for n in range(9))]
    (path / "CR_full_span_dataset.xlsx").write_bytes(workbook(lines))
    sources = Sources(ROOT / "training/data", workspace / "work")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=workspace)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(InputError, match=r"Cannot download .*gitter"):
            importing.import_all(sources, None, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    assert sources.public("toxicr")


def test_a_package_in_two_splits_is_a_leak(workspace):
    (workspace / "packages.toml").write_text('[train.npm]\na = "1"\n[test.npm]\na = "2"\n')
    with pytest.raises(InputError, match="npm package a is in two splits"):
        leaks.check(Sources(workspace, workspace))
