"""Every step from data to the release gate, with one-layer models and a sliver of the data."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import torch

from tactful.core.assets import MODELS
from tactful_train import loop
from tactful_train.data.rows import Row, read_rows, write_json_lines
from tactful_train.evaluation import judges, rewriting
from tactful_train.sanitizer.choosing import fit_best
from tests.conftest import ROOT
from tests.samples import SWEARING

RECIPE = """
[draws]
buried = 20
disguised = 20
grafted = 20
names = 50
ordinary = 50
[teacher]
unlabelled = 100
[[teacher.encoders]]
base = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
layers = 1
vocabulary = 12000
schedule = { epochs = 1, rate = 5e-4, batch_tokens = 600 }
[student]
layers = 1
vocabulary = 12000
schedule = { epochs = 3, rate = 5e-4, batch_tokens = 600 }
[screen]
schedule = { epochs = 3, batch_tokens = 1500 }
[mining]
read = 200
highest = 20
disputed = 10
"""
PACKAGES = {"train": "email", "dev": "json", "test": "html", "mining-1": "logging"}


@pytest.fixture
def small(workspace):
    """Parts of the standard library stand in for downloaded packages, and our rows for ToxiCR."""
    own = ROOT / "training/data"
    rows = [row.record() for row in read_rows(*sorted((own / "written").glob("*.jsonl")))]
    write_json_lines(workspace / "training/data/written/few.jsonl", rows[::12])
    reviews = [row | {"split": "dev" if at % 4 else "train"} for at, row in enumerate(rows[5::120])]
    write_json_lines(workspace / "sets/toxicr.jsonl", reviews)
    shutil.copy(ROOT / "training/recipe.toml", workspace / "training")
    (workspace / "small.toml").write_text(RECIPE)
    pins = "".join(f'[{split}.pypi]\n{name} = "1"\n' for split, name in PACKAGES.items())
    (workspace / "training/data/packages.toml").write_text(f"{pins}[mining-2]\n[mining-3]\n")
    for name in PACKAGES.values():
        stdlib = Path(sysconfig.get_path("stdlib"))
        shutil.copytree(stdlib / name, workspace / f".cache/training/packages/pypi-{name}")
    return workspace / ".cache/training"


def test_from_data_to_a_gate_that_refuses_the_result(train, small):
    def step(*arguments):
        return train(*arguments, "--recipe", "small.toml")

    assert "Run `tactful-train distil` first" in step("export").error
    for arguments in [
        ["data", "--data", "sets"],
        ["teacher"],
        ["distil"],
        ["export", "--only", "detector"],
        ["mine", "--round", "1"],
    ]:
        result = step(*arguments)
        assert result.code == 0, result.err
    assert len(read_rows(small / "round-1/candidates.jsonl")) == 30

    result = step("evaluate", "--only", "detector", "--against", MODELS)
    assert result.json["detection"]["written"]["roc auc"] > 0.7
    assert result.code == 1
    assert any("F1 on written" in line for line in result.json["worse than the other models"])
    assert (small / "evaluation-dev/precision-recall.png").stat().st_size


def test_a_misspelt_key_of_a_recipe_is_named(train, small, workspace):
    (workspace / "bad.toml").write_text("[student]\nlayer = 4")
    assert "`student.layer`" in train("distil", "--recipe", "bad.toml").error


def test_a_closed_pipe_ends_a_step_quietly(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    script = (
        "from tactful_train import cli, steps\n"
        "steps.evaluate = print\n"
        "raise SystemExit(cli.main(['evaluate']))"
    )
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (141, b"")


def test_other_models_judge_the_rewrites(workspace, monkeypatch):
    monkeypatch.setattr(judges, "similarity", lambda _: 0.9)
    monkeypatch.setattr(judges, "load_toxic_bert", lambda: lambda texts: [0.0] * len(texts))
    english = rewriting.measure(MODELS, [Row(SWEARING, 1)], workspace, judged=True)["en"]
    assert (english["similarity"], english["clean to toxic-bert"]) == (0.9, 1.0)


def test_the_best_epoch_is_kept(workspace):
    model, scores, weights = torch.nn.Linear(1, 1), [0.2, 0.6, 0.4], []

    def score():
        weights.append(model.weight.item())
        return scores[len(weights) - 1]

    def loss(batch):
        return model(loop.tensor([batch])).float().sum()

    fit_best(model, [[[1.0], [2.0]]] * 3, loss, score, 0.1, workspace / "model")
    assert model.weight.item() == weights[1] != weights[2]
    assert not list(workspace.iterdir())


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    seen = []

    def trained(stop_at=None):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Dropout(), torch.nn.Linear(4, 1))

        def loss(batch):
            if batch == [stop_at]:
                raise KeyboardInterrupt
            seen.extend(batch)
            return model(loop.tensor([[1.0, 2, 3, *batch]])).float().square().sum()

        loop.fit(model, [[n] for n in range(8)], loss, 0.1, tmp_path / "run.pt")
        return model[1].weight

    with pytest.raises(KeyboardInterrupt):
        trained(stop_at=5)
    resumed = trained()
    assert seen == list(range(8))
    assert torch.equal(resumed, trained())
