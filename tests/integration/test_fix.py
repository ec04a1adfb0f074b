"""`tactful fix`."""

import codecs
import io

import pytest

from tests.samples import POLITE, SWEARING, python

TWICE = f"# {SWEARING}\nsize = 1\n\n\nlimit = 2  # {SWEARING}\n"


@pytest.fixture
def fix(tactful, monkeypatch):
    def run(answers, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        return tactful("fix", *arguments)

    return run


@pytest.mark.parametrize(
    ("answers", "applied"),
    [
        ("y\nn\n", [1, 0]),
        ("what\nN\nyes\n", [0, 1]),
        ("a\n", [1, 1]),
        ("q\n", [0, 0]),
        ("y\n", [1, 0]),
    ],
)
def test_only_accepted_rewrites_are_applied(fix, workspace, answers, applied):
    (file := workspace / "a.py").write_text(TWICE)
    result = fix(answers, "a.py")
    first, second = ([SWEARING, POLITE][index] for index in applied)
    assert file.read_text() == f"# {first}\nsize = 1\n\n\nlimit = 2  # {second}\n"
    assert f"  + # {POLITE}" in result.out
    assert f"Rewrites applied: {sum(applied)}." in result.out


@pytest.mark.parametrize(
    ("mark", "encoding", "ending", "other"),
    [
        (b"", "utf-8", "\r\n", "😀"),
        (codecs.BOM_UTF8, "utf-8", "\n", "é"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n", "池"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n", "池"),
        (b"", "gbk", "\r\n", "关闭连接池之后不要再使用句柄"),
        (b"", "cp1252", "\n", "déjà fermé, voilà"),
    ],
)
def test_every_other_byte_and_the_mode_stay(fix, workspace, mark, encoding, ending, other):
    def saved(comment):
        return mark + f"# {comment}{ending}name = '{other}'\nlast = 1".encode(encoding)

    (file := workspace / "a.py").write_bytes(saved(SWEARING))
    file.chmod(0o750)
    fix("", "--yes", "a.py")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (saved(POLITE), 0o750)
    assert list(workspace.iterdir()) == [file]


def test_by_default_only_what_the_branch_adds_is_touched(fix, history, monkeypatch):
    history.on_main({"old.py": python(SWEARING)})
    history.git("rebase", "main")
    history.write({"new.py": f"{python(SWEARING)}fucking_retry_count = 1\n"})
    monkeypatch.chdir(history.path)
    assert "needs changing by hand" in fix("", "--yes").out
    assert (history.path / "new.py").read_text() == f"{python(POLITE)}fucking_retry_count = 1\n"
    assert (history.path / "old.py").read_text() == python(SWEARING)


def test_a_file_that_is_edited_meanwhile_is_left_alone(tactful, workspace, monkeypatch):
    (file := workspace / "a.py").write_text(python(SWEARING))

    class Editing(io.StringIO):
        def readline(self):
            file.write_text("edited = True\n")
            return "y\n"

    monkeypatch.setattr("sys.stdin", Editing())
    assert "changed while you were choosing" in tactful("fix", "a.py").error
    assert file.read_text() == "edited = True\n"
