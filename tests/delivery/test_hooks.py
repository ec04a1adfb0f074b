"""The hooks, installed from the last commit by the real pre-commit."""

import shutil

import pytest

from tests.delivery.tools import CACHE, run
from tests.samples import ABUSE, CLEAN, POLITE, SWEARING, python

pytestmark = pytest.mark.delivery


@pytest.fixture
def commit(history, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(CACHE / "pre-commit"))
    monkeypatch.chdir(history.path)
    shutil.copy(CACHE / "hooked/.pre-commit-config.yaml", history.path)
    history.commit({})
    run("pre-commit", "install", "--hook-type", "pre-commit", "--hook-type", "commit-msg")
    identity = "-c user.name=author -c user.email=author@example.com"
    return lambda *options, code: run(
        "sh", "-c", f'git {identity} commit "$@" 2>&1', "-", *options, code=code
    )


def test_staged_abuse_blocks_the_commit_whatever_the_working_tree_holds(history, commit):
    history.write({"db.py": python(ABUSE)})
    history.git("add", "db.py")
    history.write({"db.py": python(CLEAN)})
    said = commit("-m", "Close the pool", code=1)
    assert "Try: the pool is closed twice" in said
    assert "--no-verify" in said
    commit("-m", "Close the pool", "--no-verify", code=0)


def test_a_warning_is_shown_and_does_not_block(history, commit):
    history.write({"db.py": python(SWEARING)})
    history.git("add", "db.py")
    assert POLITE in commit("-m", "Close the pool", code=0)


def test_the_message_is_checked_without_gits_comments_and_diff(history, commit, monkeypatch):
    history.git("switch", "-c", "you-fucking-idiot")
    history.write({"rude.log": f"{ABUSE}\n"})
    history.git("add", "rude.log")
    assert "git commit --edit --file" in commit("-m", ABUSE, code=1)
    monkeypatch.setenv("GIT_EDITOR", "true")
    assert "idiot" not in commit("-m", "Add a log", "--edit", "--verbose", "--quiet", code=0)
