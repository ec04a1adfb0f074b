from hypothesis import given
from hypothesis import strategies as st

from tactful_train.data import labels
from tactful_train.data.rows import Row, read_rows, split_of
from tactful_train.data.sources import Sources
from tactful_train.evaluation.gate import regressions
from tactful_train.sanitizer import pairs
from tests.conftest import ROOT

OWN = ROOT / "training/data"


def test_every_written_row_is_well_formed():
    rows = read_rows(*(OWN / "written").glob("*.jsonl"))
    assert len(rows) > 10_000
    for row in rows:
        assert (
            bool(row.spans) == bool(row.toxic) == bool(row.severity) == (row.rewrite is not None)
        ), row
        assert all(0 <= start < end <= len(row.text) for start, end in row.spans), row


def test_no_text_is_in_two_splits(tmp_path):
    sources = Sources(OWN, tmp_path)
    keys = [row.key for split in ("train", "dev", "test") for row in sources.written(split)]
    assert len(keys) == len(set(keys))
    assert split_of(Row("Close the pool!")) == split_of(Row("close  the POOL"))


def test_labels_hold_no_text():
    keys = {key for label in labels.read(OWN / "labels").values() for key in label}
    assert keys == {"digest", "length", "toxic", "split", "spans", "edits"} | {
        "category",
        "severity",
        "intent",
    }


@given(st.text("ab 池,'", min_size=1), st.text("ab 池,'"))
def test_a_label_restores_its_rewrite(text, rewrite):
    row = Row(text, 1, spans=[(0, 1)], rewrite=rewrite)
    assert labels.applied(Row(text), labels.label_of(row)) == row


def test_offsets_are_not_used_on_another_spelling_of_the_text():
    label = labels.label_of(Row("darn it", 1, spans=[(0, 4)], rewrite=""))
    assert labels.applied(Row("...darn it"), label) == Row("...darn it", 1)


def test_the_gate_names_each_regression_and_ignores_noise():
    def figures(f1, wrong, women):
        return {
            "detection": {"reviews": {"f1": f1, "toxic": 500, "span f1": 0.9}},
            "alarms": {"wrong": wrong, "fail": 0},
            "identity": {"en": {"women": women}},
        }

    assert regressions(figures(0.895, 2.1, 0.02), figures(0.9, 2.0, 0.0)) == []
    assert len(regressions(figures(0.88, 3.0, 0.04), figures(0.9, 2.0, 0.0))) == 3


def test_a_pair_is_the_marked_sentence_masked_on_both_sides():
    row = Row(
        "Fine. The darn `f()` leaks 2 handles.",
        1,
        spans=[(10, 14)],
        rewrite="Fine. `f()` leaks 2 handles.",
    )
    (pair,) = pairs.masked(pairs.sentence_pairs([row]))
    assert (pair.source, pair.target) == ("The darn X0 leaks X1 handles.", "X0 leaks X1 handles.")
    loses_code = Row(row.text, 1, spans=row.spans, rewrite="Fine. It leaks.")
    assert list(pairs.masked(pairs.sentence_pairs([loses_code]))) == []
