"""`check`, `scan`, `text`, `init` and `policy`."""

import json
import subprocess
import sys

import pytest
import yaml

from tactful.report.phrases import Phrases
from tests.conftest import ROOT
from tests.fakes.history import History
from tests.samples import ABUSE, CHINESE, CLEAN, POLITE, SWEARING, python

JSON = ("--format", "json")


@pytest.fixture
def repository(history, monkeypatch):
    monkeypatch.chdir(history.path)
    return history


def test_the_json_report(tactful, repository):
    repository.commit({"src/db.py": python(SWEARING), "app.min.js": "f()"})
    report = tactful("check", *JSON).json
    (finding,) = report.pop("findings")
    assert finding.pop("category") in ("profanity", "insult")
    assert report == {
        "version": 1,
        "status": "warn",
        "scanned": {"files": 1, "fragments": 5},
        "skipped": [{"path": "app.min.js", "reason": "minified"}],
        "unread": [],
        "exemptions": 0,
        "overruled": [],
    }
    assert (
        finding.items()
        >= {
            "kind": "comment",
            "path": "src/db.py",
            "line": 3,
            "end_line": 3,
            "symbol": "Pool.close",
            "text": SWEARING,
            "spans": [[5, 12]],
            "severity": 2,
            "level": "warn",
            "rewrite": POLITE,
        }.items()
    )


def test_check_reads_commits_edits_and_new_files_from_any_folder(tactful, repository, monkeypatch):
    repository.commit({"src/a.py": python(SWEARING), ".gitignore": "ignored.py\n"}, SWEARING)
    repository.on_main({"theirs.py": python(ABUSE)})
    repository.write(
        {
            "README.md": f"# Pool\n\n{SWEARING}\n",
            "new.py": python(SWEARING),
            "ignored.py": python(ABUSE),
        }
    )
    monkeypatch.chdir("src")
    committed = [("commit", None), ("src/a.py", 3)]
    assert tactful("check", *JSON).places == sorted([*committed, ("README.md", 3), ("new.py", 3)])
    assert tactful("check", "--base", "main", "--head", "HEAD", *JSON).places == committed


def test_a_branch_that_adds_nothing_says_so(tactful, repository):
    repository.commit({"a.py": python(CLEAN)})
    assert tactful("check").err == ""
    repository.git("switch", "main")
    assert "Nothing was added" in tactful("check").err


def test_staged_reads_the_index(tactful, repository):
    repository.write({"a.py": python(ABUSE)})
    repository.git("add", "a.py")
    repository.write({"a.py": python(CLEAN), "b.py": python(ABUSE)})
    assert tactful("check", "--staged", *JSON).places == [("a.py", 3)]


@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_before_the_first_commit(tactful, workspace, options):
    fresh = History(workspace)
    fresh.write({"a.py": python(ABUSE)})
    fresh.git("add", "a.py")
    assert tactful("check", *options).code == 1


def test_a_bare_repository_uses_its_default_branchs_policy(tactful, history, workspace):
    history.commit({"a.py": python(ABUSE)})
    history.on_main({".tactful.yml": "categories: {insult: warn}"})
    history.git("switch", "main")
    history.git("clone", "--bare", ".", workspace)
    assert tactful("check", "--head", "change", *JSON).json["status"] == "warn"


def test_the_users_git_settings_change_nothing(tactful, repository):
    repository.commit({"src/池.py": python(ABUSE)})
    for setting in [
        "diff.noprefix=true",
        "color.ui=always",
        "diff.external=false",
        "core.quotePath=false",
    ]:
        repository.git("config", *setting.split("="))
    assert tactful("check", *JSON).places == [("src/池.py", 3)]


def test_a_commit_message_without_gits_own_lines(tactful, workspace):
    (workspace / "m").write_text(
        f"{SWEARING}\n\n# {ABUSE}\n# ------------------------ >8 ------------------------\n{ABUSE}\n"
    )
    assert [
        finding["text"] for finding in tactful("check", "--commit-msg", "m", *JSON).findings
    ] == [SWEARING]


@pytest.mark.parametrize(
    "saved",
    [
        lambda diff: diff.replace("\n", "\r\n").encode(),
        lambda diff: diff.replace("\n", "\r").encode(),
        lambda diff: diff.replace("\n", "  \n").encode(),
        lambda diff: diff.encode("utf-8-sig"),
        lambda diff: diff.replace("\n", "\r\n").encode("utf-16"),
        lambda diff: (
            f"From 1a2b Mon\nSubject: [PATCH] x\n\n---\n a.py | 4 +\n\n{diff}-- \n2.39\n".encode()
        ),
        lambda diff: diff[diff.index("--- ") :].replace("b/a.py", "a.py\t2027-01-01").encode(),
        lambda diff: (
            diff[diff.index("--- ") :].replace("b/a.py", "a.py    (working copy)").encode()
        ),
        lambda diff: ("--- a.py\n+++ a.py.new\n" + diff[diff.index("@@") :]).encode(),
        lambda diff: "".join(f"\x1b[32m{line}\x1b[m\n" for line in diff.splitlines()).encode(),
        lambda diff: diff.replace(" a/", " ").replace(" b/", " ").rstrip().encode(),
    ],
)
def test_a_diff_as_people_save_it(tactful, history, workspace, saved):
    history.commit({"a.py": python(SWEARING)})
    (workspace / "d").write_bytes(saved(history.git("diff", "main").decode()))
    assert tactful("check", "--diff", "d", *JSON).places == [("a.py", 3)]


@pytest.mark.parametrize(
    ("more", "unread"),
    [
        (
            "Only in old/sub: gone.py\nOnly in new: k.py\nOnly in new: lib\n",
            ["new/k.py", "new/lib"],
        ),
        (f"--- a\n+++ {'p' * 5000}\n@@ -0,0 +1 @@\n+a\n", [f"{'p' * 80}…"]),
        ("Index: k.py\n=====\nCannot display: file marked as a binary type.\n", ["k.py"]),
        ("diff --cc k.py\n--- a/k.py\n+++ b/k.py\n@@@ -1 -1 +1 @@@\n- a\n -b\n++c\n", ["k.py"]),
    ],
    ids=lambda value: value[0][:8],
)
def test_a_file_that_a_diff_only_names_is_not_a_plain_pass(tactful, workspace, more, unread):
    (workspace / "d").write_text(
        f"--- old/sub/a.py\n+++ new/sub/a.py\n@@ -0,0 +1 @@\n+a = 1\n{more}"
    )
    report = tactful("check", "--diff", "d", *JSON).json
    assert (report["status"], report["unread"]) == ("warn", unread)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Dear reader,\n", "not a unified diff"),
        ("--- a\n+++ b\n@@ -1,3 +1,9 @@\n+x\n", "damaged"),
        ("--- a\n+++ b\n@@ -0,0 +1 @@\n+x\n+y\n", "longer than its header"),
        ("Binary files a and " * 5000, "name has no end"),
        ("@@ -1 +1 @@\n-a\n+b\n", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_text_that_is_not_a_diff(tactful, workspace, content, message):
    (workspace / "d").write_text(content)
    assert message in tactful("check", "--diff", "d").error


@pytest.mark.parametrize(
    ("diff", "code"), [(b"", 0), ((ROOT / "docs/demo.diff").read_bytes(), 1)], ids=["empty", "demo"]
)
def test_a_diff_on_standard_input(diff, code):
    done = subprocess.run(
        [sys.executable, "-m", "tactful", "check", "--diff", "-"],
        input=diff,
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check"], "Run this in a repository"),
        (["check", "--diff", "absent"], "Cannot read absent"),
        (["check", "--staged", "--base", "main"], "do not go with"),
        (["scan", "absent"], "no file or folder"),
        (["text", "x", "--policy", "absent.yml"], "no policy file"),
        (["text", "x", "--output", "."], "Cannot write"),
    ],
)
def test_bad_input_gives_one_message(tactful, arguments, message):
    assert message in tactful(*arguments).error


def test_an_unknown_revision(tactful, repository):
    assert "no commit '--output=x'" in tactful("check", "--base=--output=x").error


@pytest.mark.parametrize("in_git", [True, False])
def test_scan_names_paths_from_the_policys_folder(tactful, workspace, monkeypatch, in_git):
    files = {
        ".tactful.yml": "exclude: [src/old]",
        "src/a.py": python(ABUSE),
        "src/old/b.py": python(ABUSE),
        "c.py": python(ABUSE),
    }
    History(workspace).write(files)
    if not in_git:
        (workspace / ".git").rename(workspace / ".hg")
    monkeypatch.chdir("src")
    assert tactful("scan", ".", "a.py", *JSON).places == [("src/a.py", 3)]


def test_text_exit_codes_and_output(tactful, workspace):
    assert [tactful("text", text).code for text in (CLEAN, SWEARING, ABUSE)] == [0, 0, 1]
    result = tactful(
        "text", SWEARING, "--warn-exit-code", "7", "--format", "markdown", "--output", "out/r.md"
    )
    assert (result.code, result.out) == (7, "")
    assert POLITE in (workspace / "out/r.md").read_text()


def test_json_lines_give_one_result_each_in_order(tactful, workspace):
    rows = [
        {"text": CLEAN},
        {"text": f"  {SWEARING}", "kind": "Commit"},
        {"text": ""},
        {"text": f"\ud83d\u2028 {CHINESE}"},
        {"text": "fixFuckingBug", "kind": "identifier"},
    ]
    (workspace / "t.jsonl").write_text("\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")
    clean, rude, empty, chinese, name = map(
        json.loads, tactful("text", "--jsonl", "t.jsonl").out.splitlines()
    )
    assert (
        clean | {"score": 0}
        == empty
        == {
            "toxic": False,
            "score": 0,
            "spans": [],
            "category": None,
            "severity": None,
            "level": None,
            "rewrite": None,
        }
    )
    assert (rude["spans"], rude["level"], rude["rewrite"]) == ([[7, 14]], "warn", POLITE)
    assert chinese["toxic"]
    assert (name["spans"], name["rewrite"]) == ([[3, 10]], "fixBug")
    assert '"rewrite": "' not in tactful("text", "--jsonl", "t.jsonl", "--no-rewrite").out


@pytest.mark.parametrize("line", ["{", "[]", '{"text": 1}', '{"text": "x", "kind": "poem"}'])
def test_a_bad_json_line_is_named(tactful, workspace, line):
    (workspace / "t.jsonl").write_text(f'{{"text": "fine"}}\n{line}\n')
    assert "t.jsonl, line 2" in tactful("text", "--jsonl", "t.jsonl").error


@pytest.mark.parametrize("language", ["en", "zh"])
def test_tactful_has_no_quarrel_with_its_own_report(tactful, workspace, language):
    (workspace / ".tactful.yml").write_text(f"report: {{language: {language}}}")
    tactful(
        "check", "--diff", ROOT / "docs/demo.diff", "--format", "markdown", "--output", "report.md"
    )
    table = Phrases(language).table
    (workspace / "phrases.md").write_text(
        "\n\n".join([*table["reason"].values(), *table["advice"].values()])
    )
    assert tactful("scan", "report.md", "phrases.md", *JSON).findings == []


@pytest.mark.parametrize(
    ("platform", "workflow"),
    [("github", ".github/workflows/tactful.yml"), ("gitlab", ".gitlab-ci.yml")],
)
def test_init_writes_what_is_missing_and_keeps_the_rest(tactful, workspace, platform, workflow):
    tactful("init", "--platform", platform, "--source", "acme/tactful")
    assert "acme/tactful" in (workspace / workflow).read_text()
    assert "is valid" in tactful("policy").out
    (workspace / workflow).write_text("ours")
    assert f"Kept {workflow}" in tactful("init").out
    assert (workspace / workflow).read_text() == "ours"


@pytest.mark.parametrize("platform", ["github", "gitlab"])
def test_the_change_that_installs_tactful_has_no_finding(tactful, workspace, platform):
    tactful("init", "--platform", platform)
    (workspace / "run.py").write_text('run("tactful check --staged", env["TACTFUL_TOKEN"])')
    result = tactful("scan", ".", "--format", "json")
    assert (result.json["scanned"]["files"], result.findings) == (2, [])


def test_the_starter_workflow_is_the_manuals_first():
    assert (ROOT / "templates/starter/github.yml").read_text() in (
        ROOT / "docs/github.md"
    ).read_text()


def test_many_texts_have_one_format(tactful):
    assert "--format sarif" in tactful("text", "--jsonl=-", "--format=sarif").error


def test_a_misnamed_policy_is_pointed_out(tactful, workspace):
    (workspace / ".tactful.yml.txt").write_text("fail_after: 1")
    assert ".tactful.yml.txt is not read" in tactful("policy").err


def test_the_shown_policy_is_itself_a_policy(tactful, workspace):
    (workspace / ".tactful.yaml").write_text(
        "categories: {sarcasm: off}\noverrides: [{paths: [a]}]\ndeny: [{term: b}]"
    )
    shown = tactful("policy").out
    assert yaml.safe_load(shown)["categories"] == {"sarcasm": "off"}
    (workspace / ".tactful.yaml").write_text(shown)
    assert tactful("policy").out == shown


def test_git_and_plain_diffs_can_be_joined(tactful, history, workspace):
    history.commit({"b.py": python(SWEARING)})
    plain = f"--- {{0}}\n+++ {{0}}\n@@ -0,0 +1 @@\n+# {SWEARING}\n"
    (workspace / "d").write_text(
        plain.format("a.py") + history.git("diff", "main").decode() + plain.format("c.py")
    )
    assert tactful("check", "--diff", "d", *JSON).places == [("a.py", 1), ("b.py", 3), ("c.py", 1)]


def test_explain_weighs_each_judged_word(tactful, workspace):
    text = f"{SWEARING}, see https://example.com/idiot"
    words = tactful("text", text, "--explain", "--format", "json").json["explanation"]
    assert [word["word"] for word in words] == [*SWEARING.split(), "see"]
    assert max(words, key=lambda word: word["contribution"])["span"] == [5, 12]
    assert "█ fucking" in tactful("text", text, "--explain").out
    (workspace / "in.jsonl").write_text(json.dumps({"text": text}))
    assert tactful("text", "--jsonl", "in.jsonl", "--explain").json["explanation"] == words


def test_a_finding_of_low_confidence_asks_for_a_person(tactful, workspace):
    (workspace / ".tactful.yml").write_text("thresholds: {note: 0}")
    assert "a person should look" in tactful("text", CLEAN).out
    assert "a person should look" not in tactful("text", ABUSE).out


def test_a_merge_is_judged_only_for_what_neither_side_had(tactful, history, monkeypatch):
    history.commit({"ours.py": python(CLEAN)})
    history.on_main({"db.py": python(ABUSE)})
    history.git("merge", "--no-commit", "main")
    monkeypatch.chdir(history.path)
    assert tactful("check", "--staged").code == 0
    history.write({"db.py": f"{python(ABUSE)}\n# {SWEARING}\n"})
    history.git("add", "db.py")
    assert tactful("check", "--staged", "--format", "json").places == [("db.py", 6)]
