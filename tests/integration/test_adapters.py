"""Applying, refusing and describing adapters. tests/training has the training of them."""

import json
import shutil

import numpy as np
import pytest

import tactful as api
from tests import adapters
from tests.samples import ABUSE, python

ACCEPT = "accept: [missed-threats, missed-discrimination, false-alarms]\n"


@pytest.fixture
def here(team_adapters, workspace):
    return shutil.copytree(team_adapters, workspace / "tone")


def test_zero_weights_change_nothing(here, tactful):
    assert api.check_text(ABUSE, adapter=here / "zero") == api.check_text(ABUSE)
    assert "No change: all" in tactful("adapter", "inspect", "tone/zero").out


def test_a_risky_adapter_is_refused_unless_each_risk_is_accepted(here, tactful, workspace):
    error = tactful("text", ABUSE, "--adapter", "tone/blind").error
    assert "missed-threats, missed-discrimination" in error
    (workspace / ".tactful.yml").write_text("adapter: tone/blind\naccept: [missed-threats]")
    assert "accept: [missed-discrimination" in tactful("text", ABUSE).error
    (workspace / ".tactful.yml").write_text(f"adapter: tone/blind\n{ACCEPT}")
    assert tactful("text", ABUSE).code == 0
    assert tactful("text", ABUSE, "--adapter", "tone/zero").code == 1


def test_an_override_chooses_the_adapter_by_path(here, tactful, workspace):
    overrides = "[{paths: [game/], adapter: tone/blind}, {paths: [game/core/], adapter: off}]"
    (workspace / ".tactful.yml").write_text(f"overrides: {overrides}\n{ACCEPT}")
    (workspace / "game/core").mkdir(parents=True)
    for name in ("a.py", "game/a.py", "game/core/a.py"):
        (workspace / name).write_text(python(ABUSE))
    assert tactful("scan", ".", "--format", "json").places == [("a.py", 3), ("game/core/a.py", 3)]


def test_in_ci_the_adapter_comes_from_the_default_branch(here, platform, history, ci):
    def files(source):
        return {f"tone/{path.name}": path.read_bytes() for path in (here / source).iterdir()}

    history.on_main({".tactful.yml": f"adapter: tone\n{ACCEPT}", **files("zero")})
    history.git("rebase", "main")
    history.commit({"db.py": python(ABUSE), **files("blind")})
    assert ci(platform).code == 1
    history.on_main(files("blind"))
    assert ci(platform).code == 0


def test_a_change_that_breaks_the_adapter_is_told_so(here, github, history, ci):
    files = {f"tone/{path.name}": path.read_bytes() for path in (here / "zero").iterdir()}
    history.on_main({".tactful.yml": "adapter: tone", **files})
    history.git("rebase", "main")
    history.commit({"tone/weights.npz": None})
    assert ci(github).json["status"] == "warn"
    assert "weights.npz is missing" in github.report


def test_inspect_shows_each_alone_and_all_together(here, tactful):
    zero, blind, both = tactful(
        "adapter", "inspect", "tone/zero", "tone/blind", "--format", "json"
    ).json
    assert both["adapters"] == ["tone/zero", "tone/blind"]
    assert (zero["forgotten"], zero["words"], zero["risks"]) == ([], {}, [])
    assert both["risks"] == blind["risks"] != []
    assert blind["directions"]["threat"] < -0.5


def test_the_catalogue_lists_unusable_adapters_too(here, tactful):
    adapters.write(here / "old", adapters.matrices(0), measured=False, base="0" * 64)
    blind, old, zero = tactful("adapter", "list", "tone").out.split("== ")[1:]
    assert "Laxer on" in blind
    assert "stops finding threats" in blind
    assert "--retrain tone/old" in old
    assert "It passes the gate" in zero


@pytest.mark.parametrize(
    ("arrays", "changes", "cause"),
    [
        ({}, {"base": "0" * 64}, "another release's model"),
        ({"0.value.a": np.zeros((7, 2))}, {}, "do not fit"),
        ({"9.value.a": np.zeros((7, 2))}, {}, "do not fit"),
        ({"0.value.a": np.full((adapters.WIDTH, 2), np.nan)}, {}, "do not fit"),
        ({"0.value.a": np.array([{}], object)}, {}, "cannot read weights.npz"),
    ],
)
def test_an_unfit_adapter_is_refused_with_the_command_that_mends_it(
    tactful, workspace, arrays, changes, cause
):
    adapters.write(workspace / "a", adapters.matrices(0) | arrays, measured=False, **changes)
    error = tactful("text", "fine", "--adapter", "a").error
    assert cause in error
    assert "`tactful-train lora --retrain a --examples 'our examples.csv'`" in error


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("weights.npz", b"version https://git-lfs", "has changed"),
        ("adapter.json", b"[", "not a JSON object"),
        ("adapter.json", json.dumps({"format": 1}).encode(), "lacks a key"),
        ("adapter.json", json.dumps({"format": 2}).encode(), "Upgrade Tactful"),
    ],
)
def test_a_damaged_file_is_named(here, tactful, name, content, said):
    (here / "zero" / name).write_bytes(content)
    assert said in tactful("text", "fine", "--adapter", "tone/zero").error


def test_a_policy_cannot_name_an_adapter_outside_its_folder(tactful, workspace):
    (workspace / ".tactful.yml").write_text("adapter: ../elsewhere")
    assert "not in the policy's folder" in tactful("policy").error
