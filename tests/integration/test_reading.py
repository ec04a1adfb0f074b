"""Odd files and huge changes read the same from local git, a bare diff, GitHub and GitLab."""

import os

import pytest

from tests.fakes.github import GitHub
from tests.fakes.gitlab import GitLab
from tests.samples import ABUSE, CHINESE, CLEAN, SWEARING, python

FILLER = "".join(f"value_{n} = {n}\n" for n in range(30))


@pytest.fixture(params=["git", "working tree", "diff", GitHub, GitLab])
def read(request, history, tactful, ci, serve, monkeypatch, workspace):
    def run():
        if request.param == "diff":
            (workspace / "change.diff").write_bytes(history.git("diff", "main...change"))
            return tactful("check", "--diff", "change.diff", "--format", "json")
        if isinstance(request.param, str):
            monkeypatch.chdir(history.path)
            return tactful(
                "check", "--format", "json", *["--head", "change"] * (request.param == "git")
            )
        return ci(serve(request.param))

    run.source = request.param
    return run


def base(history, files):
    history.on_main(files)
    history.git("rebase", "main")


def test_odd_paths(history, read):
    names = [
        "文档/池.py",
        "a b.py",
        'quo"te.py',
        "100%#.py",
        "x b/y.py",
        "tab\there.py",
        "back\\slash.py",
        "-dash.py",
    ]
    history.commit({name: python(SWEARING) for name in names})
    assert read().places == sorted((name, 3) for name in names)


def test_only_added_lines_are_judged_in_a_renamed_file(history, read):
    base(
        history,
        {
            "old b/name.py": f"# {ABUSE}\n{FILLER}",
            "moved.py": python(ABUSE),
            "gone.py": f"# {CHINESE}\n",
        },
    )
    history.commit(
        {"old b/name.py": None, "新.py": f"# {ABUSE}\n# {CLEAN}\n{FILLER}# {SWEARING}\n"}
    )
    history.commit({"moved.py": None, "elsewhere.py": python(ABUSE), "gone.py": None})
    assert read().places == [("新.py", 33)]


def test_things_that_are_not_text_files(history, read):
    base(history, {"mode.py": python(ABUSE), "type.py": python(ABUSE)})
    os.symlink("mode.py", history.path / "was_link.py")
    base(history, {})
    (history.path / "mode.py").chmod(0o755)
    history.write({"type.py": None, "was_link.py": None})
    os.symlink("mode.py", history.path / "type.py")
    history.commit(
        {
            "blob": b"\0\1\2" * 99,
            "logo.png": b"\x89PNG\0",
            "empty.py": "",
            "was_link.py": python(SWEARING),
        }
    )
    (history.path / "module").mkdir()
    history.git("update-index", "--add", "--cacheinfo", f"160000,{'a' * 40},module")
    history.commit({}, "")
    result = read()
    assert (result.places, result.json["unread"]) == ([("was_link.py", 3)], [])
    reasons = {item["path"]: item["reason"] for item in result.json["skipped"]}
    assert (
        reasons.items() >= {"blob": "binary", "logo.png": "binary", "module": "submodule"}.items()
    )


def test_line_ends_and_encodings(history, read):
    files = {
        "crlf.py": (python(SWEARING).replace("\n", "\r\n"), 3),
        "cr.py": (python(SWEARING).replace("\n", "\r"), 1),
        "stray.c": (f"int a;\r int b;\n\f\n/* \u2028 */\n// {SWEARING}", 4),
        "bom.py": (f"\ufeff# {SWEARING}\n", 1),
        "gbk.py": (python(CHINESE).encode("gbk"), 3),
        "mixed.py": (python(CHINESE).encode() + b"# by Jos\xe9\n", 3),
        "latin1.py": (python(f"{SWEARING} at the café").encode("latin-1"), 3),
        "inner.sql": (
            f"-- a/x.py\n++ b/x.py\n@@ -1 +1 @@\ndiff --git a/x b/x\n;\n-- {SWEARING}\n",
            6,
        ),
    }
    history.commit({name: content for name, (content, _) in files.items()})
    result = read()
    assert result.places == sorted((name, line) for name, (_, line) in files.items())
    assert {finding["text"] for finding in result.findings} == {
        SWEARING,
        CHINESE,
        f"{SWEARING} at the café",
    }


def test_utf16_which_git_takes_for_binary(history, read):
    base(history, {"a.cs": f"// {ABUSE}\r\nclass A {{}}\r\n".encode("utf-16")})
    history.commit({"a.cs": f"// {ABUSE}\r\nclass A {{}}\r\n// {SWEARING}\r\n".encode("utf-16")})
    result = read()
    if read.source == "diff":
        assert (result.json["status"], result.json["unread"]) == ("warn", ["a.cs"])
    else:
        assert result.places == [("a.cs", 3)]


def test_a_line_added_deep_in_a_docstring(history, read):
    text = (
        'def close():\n    """Close the pool.\n\n'
        + "    It waits for every worker to finish first.\n" * 9
        + "{}"
    )
    text += "    Then it lets go of all the handles.\n" * 9 + '    """\n'
    base(history, {"a.py": text.format("")})
    history.commit({"a.py": text.format(f"    {SWEARING}\n")})
    assert read().places == [("a.py", 13)]


def test_what_is_left_out_is_listed(history, read):
    files = {
        "package-lock.json": (f'{{"a": "{ABUSE}"}}', "lock file"),
        "vendor/x.py": (python(ABUSE), "vendored"),
        "app.min.js": (f"// {ABUSE}", "minified"),
        "bundle.js": (f"/* {ABUSE} */" + "f();" * 999, "minified"),
        "api.go": (f"// Code generated by stringer. DO NOT EDIT.\n// {ABUSE}\n", "generated"),
        "x.unheardof": (ABUSE, "unknown file type"),
        ".tactful.yml": ("allow: [you idiot savant]", "policy file"),
    }
    history.commit({name: content for name, (content, _) in files.items()})
    report = read().json
    assert (report["status"], report["findings"]) == ("pass", [])
    assert {item["path"]: item["reason"] for item in report["skipped"]} == {
        name: reason for name, (_, reason) in files.items()
    }


def test_a_file_over_the_limit_warns(history, read):
    history.commit({"big.py": "x = 1\n" * 900_000})
    report = read().json
    assert (report["status"], report["unread"]) == ("warn", ["big.py"])


@pytest.mark.parametrize("has_graphql", [True, False])
def test_a_missing_patch_is_rebuilt_from_blobs(platform, history, ci, has_graphql):
    lines = "x = 1\n" * 20_000
    base(history, {"big.py": f"# {ABUSE}\n{lines}"})
    history.commit({"big.py": f"# {ABUSE}\n{lines * 2}# {SWEARING}\n"})
    history.on_main({"big.py": f"# {SWEARING}\n"})
    platform.without_patch, platform.has_graphql = {"big.py"}, has_graphql
    assert ci(platform).places == [("big.py", 40_002)]


def test_without_its_blob_a_file_is_read_from_its_patch_or_reported(platform, history, ci):
    history.commit({"a.py": python(CLEAN), "b.py": python(f"{SWEARING} too")})
    platform.unserved, platform.without_patch = {"a.py", "b.py"}, {"a.py"}
    result = ci(platform)
    assert (result.json["status"], result.json["unread"], result.places) == (
        "warn",
        ["a.py"],
        [("b.py", 3)],
    )
    assert "Not read, so not checked" in platform.report


def many(count):
    return {f"src/m{n:04}.py": f"x = {n}\n" for n in range(count - 1)} | {"z.py": python(SWEARING)}


def test_300_files_take_at_most_25_requests_and_no_waiting(github, history, ci):
    history.commit(many(300))
    for _ in range(2):
        github.calls.clear()
        assert ci(github).json["scanned"]["files"] == 300
        assert len(github.calls) <= 25
    assert ci.waits == []


def test_blobs_come_from_the_checkout_when_it_has_them(platform, history, ci, workspace):
    history.commit(many(3))
    history.git("clone", "--depth=1", f"file://{history.path}", workspace)
    assert ci(platform).places == [("z.py", 3)]
    assert not [
        call
        for call in platform.calls
        if "graphql" in call.path or "z.py" in call.path or "blobs" in call.path
    ]


def test_github_beyond_3000_files(github, history, ci):
    history.commit(many(3001))
    result = ci(github)
    assert (result.json["scanned"]["files"], result.places) == (3001, [("z.py", 3)])


def test_a_push_beyond_300_files(github, history, ci):
    github.event_name, github.event = (
        "push",
        {"before": history.sha("main"), "after": history.commit(many(301))},
    )
    assert ci(github).places == [("z.py", 3)]


def test_files_that_cannot_be_listed_are_never_a_plain_pass(platform, history, ci):
    history.commit(many(5))
    platform.file_limit, platform.tree_is_truncated = 4, True
    report = ci(platform).json
    assert (report["status"], report["unread"]) == ("warn", ["*"])


def test_gitlab_overflow_is_read_from_the_checkout(gitlab, history, ci, workspace):
    history.commit(many(1001))
    history.git("clone", ".", workspace)
    assert ci(gitlab).places == [("z.py", 3)]


def test_beyond_250_commits(platform, history, ci):
    messages = [*(f"Tune step {n}" for n in range(259)), SWEARING]
    stream = "".join(
        f"commit refs/heads/change\ncommitter a <a@example.com> 1 +0000\ndata {len(m)}\n{m}\n"
        for m in messages
    )
    history.git(
        "fast-import",
        stdin=f"reset refs/heads/change\nfrom {history.sha('main')}\n{stream}".encode(),
    )
    assert ci(platform).places == [("commit", None)]


def test_wording_that_only_moves_is_not_the_authors(history, read):
    base(history, {"crlf.py": python(ABUSE), "indent.py": f"# {ABUSE}\nf()\n"})
    history.commit(
        {
            "crlf.py": python(ABUSE).replace("\n", "\r\n"),
            "indent.py": f"if x:\n    # {ABUSE}\n    f()\n# {SWEARING}\n",
        }
    )
    assert read().places == [("indent.py", 4)]


def test_a_change_cannot_call_an_existing_file_generated(history, read):
    base(history, {"a.py": FILLER, "b.py": f"# @generated\n{FILLER}"})
    history.commit(dict.fromkeys(["a.py", "b.py"], f"# @generated\n{FILLER}# {ABUSE}\n"))
    # A bare diff does not show the top of b.py, where its mark is.
    assert read().places == [("a.py", 32), *[("b.py", 32)] * (read.source == "diff")]
