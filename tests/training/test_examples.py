"""A team's examples, as people save them."""

import csv
import io
import json

import pytest

from tactful_train.adapter import examples
from tests.training.conftest import workbook

ROWS = [
    (f'第{n}行的连接池没有关闭: the "pool", again;\nline {n}', n % 2, "review") for n in range(50)
]
HEADER = ("text", "toxic", "kind")


def table(lines, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(lines)
    return text.getvalue()


def json_lines(rows=ROWS):
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows)


WORDED = [(text, ["No", " TRUE"][toxic], "Review") for text, toxic, _ in ROWS]
SAVED = {
    "plain.csv": table([HEADER, *ROWS]).encode(),
    "excel.csv": table([HEADER, *ROWS], delimiter=";").encode("utf-8-sig"),
    "unicode.txt": table([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "gbk.csv": table(
        [["Tone examples"], [], [" Text", "TOXIC ", "Kind"], *WORDED, ["", "", ""]]
    ).encode("gbk"),
    "sheet.XLSX": workbook([["Tone examples"], [], HEADER, *[(t, bool(x), k) for t, x, k in ROWS]]),
    "windows.jsonl": f"\ufeff{json_lines(ROWS[::-1] + ROWS[:3])}\n".replace("\n", "\r\n").encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_examples(workspace, name):
    (workspace / name).write_bytes(SAVED[name])
    rows = examples.read(workspace / name)
    assert sorted((row.text, row.toxic, row.kind) for row in rows) == sorted(ROWS)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.jsonl", json_lines(ROWS[:5]), "has 5 distinct examples"),
        (
            "a.jsonl",
            json_lines([(text, 0, kind) for text, _, kind in ROWS]),
            "0 toxic and 50 clean",
        ),
        (
            "a.jsonl",
            json_lines([ROWS[0], ("a text", "maybe", "review")]),
            "row 2: `toxic` cannot be 'maybe'",
        ),
        ("a.jsonl", '{"text": "a text"', "row 1: not a JSON object"),
        ("a.csv", "comment,label\na text,1\n", "names the columns `text` and `toxic`"),
        ("a.csv", "text,toxic\none, two,1\n", "row 2: there are more cells than columns"),
        ("a.csv", "text,toxic\n,1\n", "row 2: `text` is empty"),
        ("a.csv", 'toxic,text\n1,"one\n0,two\n', "row 2: a quote is out of place"),
        ("a.xlsx", "text,toxic\n", "Save it as CSV or xlsx"),
    ],
)
def test_unusable_examples_are_refused_with_the_cause(train, workspace, name, content, said):
    (workspace / name).write_text(content)
    assert said in train("lora", "--examples", name, "--out", "adapter").error
    assert not (workspace / "adapter").exists()
