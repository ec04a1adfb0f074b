"""Train adapters on the shipped model, and use them through the product."""

import json
import shutil

import numpy as np
import onnx
import pytest
import torch

from tactful.core.assets import MODELS
from tactful.inference.classifier import Classifier
from tactful.inference.folder import ModelFolder
from tactful_train.adapter.graph import dequantized
from tests.conftest import ROOT
from tests.samples import ABUSE, CLEAN, SWEARING

TEAMS = ROOT / "training/data/teams"


def test_the_trainable_base_is_the_shipped_model():
    folder = ModelFolder(MODELS / "detector")
    model = dequantized(folder).eval()
    for text in (ABUSE, CLEAN):
        window = folder.tokenizer().encode(text)
        ids = torch.tensor([window.ids])
        (span,) = Classifier(folder).outputs(["span"], window, False)
        assert np.allclose(model(ids, torch.zeros_like(ids))["span"].detach()[0], span, atol=0.8)


@pytest.mark.parametrize("name", ["detector/model.onnx", "rewriter/tagger.onnx"])
def test_signed_weights_cannot_saturate_on_a_cpu_without_vnni(name):
    """There, two products of a weight and a byte are summed in 16 bits."""
    arrays = map(onnx.numpy_helper.to_array, onnx.load(MODELS / name).graph.initializer)
    largest = max(abs(array.astype(int)).max() for array in arrays if array.dtype == np.int8)
    assert 0 < 2 * 255 * largest < 2**15


@pytest.mark.parametrize(
    ("team", "planted", "flipped"),
    [
        ("swears-freely", "Laxer on profanity", SWEARING),
        ("no-sarcasm", "Stricter on sarcasm", "Interesting choice. I assume you tested this?"),
    ],
)
def test_an_adapter_learns_its_team_and_the_self_check_says_what(
    train, tactful, workspace, team, planted, flipped
):
    assert train("lora", "--examples", TEAMS / f"{team}.jsonl", "--out", "tone").code == 0
    held_out = json.loads((workspace / "tone/adapter.json").read_text())["held_out"]
    assert held_out["after"]["f1"] >= held_out["before"]["f1"] + 0.05
    assert sum(path.stat().st_size for path in (workspace / "tone").iterdir()) < 2_000_000
    assert planted in tactful("adapter", "inspect", "tone").out
    command = ["text", flipped, "--kind", "review", "--format", "json"]
    assert len(tactful(*command).findings + tactful(*command, "--adapter", "tone").findings) == 1
    assert tactful("text", ABUSE, "--adapter", "tone").code == 1


def test_a_stored_adapter_of_an_earlier_model_is_mended_by_the_command_that_it_names(
    train, tactful, workspace
):
    shutil.copytree(ROOT / "tests/training/adapter-format-1", workspace / "tone")
    stored = json.loads((workspace / "tone/adapter.json").read_text())
    command = tactful("text", CLEAN, "--adapter", "tone").error.split("`")[1].split()
    assert command == ["tactful-train", "lora", "--retrain", "tone"]
    assert "These are the examples that it was trained on" in train(*command[1:]).out
    mended = json.loads((workspace / "tone/adapter.json").read_text())
    assert mended["settings"] == stored["settings"]
    assert tactful("text", ABUSE, "--adapter", "tone").code == 1


def test_a_folder_that_holds_something_else_is_not_written_to(train, workspace):
    (workspace / "notes.txt").write_text("mine")
    assert (
        "is not an adapter"
        in train("lora", "--examples", TEAMS / "no-sarcasm.jsonl", "--out", ".").error
    )
