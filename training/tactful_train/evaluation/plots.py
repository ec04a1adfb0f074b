"""Precision against recall, one panel for each set."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from tactful_train.data.rows import Row


def precision_recall(
    sets: Mapping[str, list[Row]], scores: Mapping[str, Mapping[str, Sequence[float]]], out: Path
) -> None:
    """`scores` is by set, then by tool."""
    figure = Figure(figsize=(12, 7), layout="constrained")
    for place, (title, rows) in enumerate(sets.items(), 1):
        axes = figure.add_subplot(2, 3, place, title=title, xlabel="recall", ylabel="precision")
        for tool, found in scores[title].items():
            precision, recall, _ = precision_recall_curve([bool(row.toxic) for row in rows], found)
            axes.step(recall, precision, where="post", label=tool)
        axes.set(xlim=(0, 1), ylim=(0, 1.02))
        axes.legend(loc="lower left")
    figure.savefig(out)
