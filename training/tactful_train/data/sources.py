"""Where each data set is, and which of its rows belong to which split."""

import tomllib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tactful_train.data import labels
from tactful_train.data.rows import Row, read_rows, split_of

LABELLED_SETS = (
    "source-comments",
    "incivility",
    "sgid",
    "gitter",
    "dwhp-flagged",
    "heated-prs",
    "dwhp-synthetic",
)
"""Public sets whose own labels do not follow our definition. Only rows that we labelled count."""


@dataclass(frozen=True)
class Sources:
    own: Path
    """The repository's `training/data`."""
    work: Path
    """Imported sets, fragments and checkpoints."""

    def public_file(self, name: str) -> Path:
        return self.work / "public" / f"{name}.jsonl"

    def fragment_file(self, split: str) -> Path:
        return self.work / "fragments" / f"{split}.jsonl"

    def round(self, number: int) -> Path:
        return self.work / f"round-{number}"

    @cached_property
    def labels(self) -> dict[str, labels.Label]:
        """A text on which readers would disagree has the split `unsure`, and is never used."""
        return labels.read(self.own / "labels")

    @cached_property
    def pins(self) -> dict[str, dict[str, dict[str, str]]]:
        """Each package's version, by split and registry."""
        return tomllib.loads((self.own / "packages.toml").read_text(encoding="utf-8"))

    def from_rounds(self, name: str) -> list[Row]:
        """The rows of one of mining's files, from every round so far."""
        return read_rows(*sorted(self.work.glob(f"round-*/{name}.jsonl")))

    def public(self, name: str) -> list[Row]:
        """Empty for a set that was left out, apart from ToxiCR, which nothing can do without."""
        path = self.public_file(name)
        return read_rows(path) if name == "toxicr" or path.exists() else []

    def written(self, split: str) -> list[Row]:
        return [row for row in self._written if split_of(row) == split]

    def behaviour(self) -> list[Row]:
        """Cases that were written apart from the training data, and are only ever reported."""
        return read_rows(*self.own.glob("behaviour.jsonl"))

    def labelled(self, split: str) -> list[Row]:
        """Public texts with our labels. A thread stays on one side of the split."""
        return [row for row in self._labelled if row.split == split]

    def toxicr(self, split: str) -> list[Row]:
        """People's verdicts, with our category, severity, intent and rewrite."""
        rows = []
        for row in self.public("toxicr"):
            label = self.labels.get(row.digest) if row.toxic and row.split == "train" else None
            if label and label["toxic"]:
                row = replace(labels.applied(row, label), split=row.split)
            elif label and label["toxic"] == 0:
                row = replace(row, severity=1)
            rows.append(row)
        return [row for row in rows if row.split == split]

    def mined(self, split: str) -> list[Row]:
        """The packages' fragments that were read and labelled."""
        labelled = self.fragments("labelled") if self.fragment_file("labelled").exists() else []
        rows = {row.key: row for row in self.from_rounds("candidates") + labelled}
        return [row for row in self._with_labels(list(rows.values())) if row.split == split]

    def ours(self, split: str) -> list[Row]:
        """Every row whose verdict follows our definition."""
        return self.written(split) + self.labelled(split) + self.mined(split)

    def training_rows(self) -> list[Row]:
        sets = (self.written, self.labelled, self.toxicr, self.mined)
        return self.trainable([row for rows in sets for row in rows("train")])

    def dev_rows(self) -> list[Row]:
        return self.toxicr("dev") + self.written("dev") + self.labelled("dev")

    def fragments(self, split: str) -> list[Row]:
        return read_rows(self.fragment_file(split))

    def judged_fragments(self, split: str) -> list[Row]:
        """Every fragment, with its label if it was read. The rest count as clean."""
        return [
            labels.applied(row, self.labels.get(row.digest, {"toxic": 0}))
            for row in self.fragments(split)
        ]

    @cached_property
    def held_out(self) -> set[str]:
        """The keys of every text that is measured on."""
        rows = self.toxicr("dev") + self.public("hatecheck-en") + self.public("hatecheck-zh")
        rows += self.behaviour() + self.ours("dev") + self.ours("test")
        return {row.key for row in rows}

    def trainable(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.key not in self.held_out]

    @cached_property
    def _written(self) -> list[Row]:
        rows = read_rows(*sorted((self.own / "written").glob("*.jsonl")))
        return list({row.key: row for row in rows}.values())

    @cached_property
    def _labelled(self) -> list[Row]:
        rows = {row.key: row for name in LABELLED_SETS for row in self.public(name)}
        return self._with_labels(list(rows.values()))

    def _with_labels(self, rows: list[Row]) -> list[Row]:
        """A fragment of a held-out package stays held out, whatever its label says."""
        return [
            replace(labels.applied(row, label), split=label.get("split") or row.split or "train")
            for row in rows
            if (label := self.labels.get(row.digest))
        ]
