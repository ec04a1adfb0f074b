"""Input at and past each stated limit, in a process with a cap on its memory and time."""

import json
import resource
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import tactful
from tactful.extract.fragments import MAX_FRAGMENTS
from tests.conftest import Result
from tests.samples import SWEARING, diff, python
from tests.service import TACTFUL, Service

QUADRATIC = "/* a\n" * 40_000
"""For Dart's lexer."""
LOOP = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
        resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))

    done = subprocess.run(
        [TACTFUL, *arguments], capture_output=True, text=True, preexec_fn=cap, check=False
    )
    return Result(done.returncode, done.stdout, done.stderr)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("large.py", "#" * 5_000_001, "larger than 5 MB"),
        ("many.c", "x; /*ab*/\n" * (MAX_FRAGMENTS + 1), "more than 100,000 fragments"),
        ("slow.dart", QUADRATIC, "too complex to parse"),
        ("deep.java", "[" * 4_900_000, "too complex to parse"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_past_a_limit_is_listed_and_the_others_are_read(workspace, name, text, reason):
    for path, content in {"a.py": python(SWEARING), name: text, "z.py": python(SWEARING)}.items():
        (workspace / path).write_text(content)
    result = capped("scan", ".", "--format=json", "--no-rewrite")
    assert result.json["skipped"] == [{"path": name, "reason": reason}]
    assert (result.json["unread"], result.places) == ([name], [("a.py", 3), ("z.py", 3)])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("line.py", f"# {'close the pool and ' * 100_000}{SWEARING} {'or the index ' * 1000}"),
        ("word.py", f"# {'a' * 2_000_000} {SWEARING}"),
        ("url.py", f"# https://{'a/' * 2_000_000} {SWEARING}"),
        ("nested.js", "[\n" * 50_000 + f"// {SWEARING}\n" + "]\n" * 50_000),
        ("nested.py", "".join(f"{' ' * n}if a:\n" for n in range(600)) + f"# {SWEARING}\n"),
        ("nested.yml", "".join(f"{' ' * n}a:\n" for n in range(600)) + f"# {SWEARING}\n"),
        ("nested.md", "".join(f"{'  ' * n}- a\n" for n in range(600)) + f"\n{SWEARING}\n"),
    ],
    ids=lambda value: value[:10],
)
def test_a_line_of_any_length_and_deep_nesting_are_read(workspace, name, text):
    (workspace / name).write_text(text)
    (finding,) = capped("scan", name, "--format=json").findings
    assert any("fucking" in finding["text"][start:end] for start, end in finding["spans"])


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (LOOP, "t.j2 takes too much time or memory"),
        ("{{ 'a' * 10**10 }}", "t.j2 takes too much time or memory"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
        ("a" * 200_001, "t.j2 is longer than 200,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_a_template_past_a_limit_is_refused(workspace, template, message):
    (workspace / ".tactful.yml").write_text("report: {template: t.j2}")
    (workspace / "t.j2").write_text(template)
    assert message in capped("policy").error


def test_a_change_that_proposes_an_endless_template_is_told_so(github, history, ci):
    history.commit({".tactful.yml": "report: {template: t.j2}", "t.j2": LOOP})
    assert ci(github).json["status"] == "warn"
    assert "takes too much time or memory" in github.report


def test_thousands_of_terms_in_a_policy(workspace):
    terms = [
        f"{a}{b}{c}x it" for a in "abcdefghij" for b in "klmnopqrst" for c in "abcdefghijklmno"
    ]
    policy = {"deny": [{"term": t} for t in terms], "allow": [f"{t} now" for t in terms]}
    (workspace / ".tactful.yml").write_text(json.dumps(policy))
    (workspace / "a.txt").write_text("Close the pool.\n\n" * 5000 + "jtox it now\n\nThen Jtox it.")
    assert capped("scan", "a.txt", "--format=json").places == [("a.txt", 10_003)]


def test_a_message_past_the_limit_is_never_called_clean(workspace):
    (workspace / "message").write_text(text := "word " * 200_001)
    (workspace / "rows").write_text(json.dumps({"text": text}))
    assert capped("check", "--commit-msg=message", "--format=json").json["unread"] == ["(commit)"]
    assert "longer than 1,000,000 characters" in capped("text", "--jsonl=rows").error
    with pytest.raises(tactful.TactfulError, match="longer than 1,000,000 characters"):
        tactful.check_text(text)


def test_a_kotlin_hunk_that_ends_in_an_annotation(workspace):
    lines = (
        f"+  // {SWEARING}\n+  private val names: Map<String, String> = mapOf()\n \n   @JvmStatic\n"
    )
    (workspace / "d").write_text(
        f"--- a/a.kt\n+++ b/a.kt\n@@ -9,3 +9,5 @@\n object Names {{\n{lines}"
    )
    assert capped("check", "--diff=d", "--format=json").places == [("a.kt", 10)]


def test_the_service_outlives_a_parser():
    added = "".join(f"+{line}\n" for line in QUADRATIC.splitlines())
    with Service() as service:
        slow = f"--- /dev/null\n+++ b/a.dart\n@@ -0,0 +1,40000 @@\n{added}"
        assert service.post("/v1/check", diff=slow).json()["unread"] == ["a.dart"]
        assert len(service.post("/v1/check", diff=diff(SWEARING)).json()["findings"]) == 1


def test_the_python_api_works_after_a_fork_and_a_noisy_start(workspace):
    (workspace / "sitecustomize.py").write_text("print('Welcome')")
    program = f"""
import multiprocessing, tactful
def count(diff):
    return len(tactful.check_diff(diff, rewrite=False).findings)
diffs = {[diff(SWEARING), diff("open the file")]} * 4
first = count(diffs[1])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(first, pool.map(count, diffs), count(diffs[0]))
"""
    command = ["env", f"PYTHONPATH={workspace}", sys.executable, "-c", program]
    assert subprocess.check_output(command, text=True, timeout=120).endswith(f"0 {[1, 0] * 4} 1\n")


def test_a_worker_that_is_paused_while_it_answers_loses_nothing(workspace, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    for name in "abcd":
        (workspace / f"{name}.c").write_text("x; /*ab*/\n" * 10_000 + f"x; // {SWEARING}\n")
    run = psutil.Popen([TACTFUL, "scan", ".", "--format=json", "--no-rewrite", "--output=out"])
    deadline = time.monotonic() + 120  # An answer that is cut short is awaited for ever.
    while run.poll() is None:
        if time.monotonic() > deadline:
            run.kill()
        with suppress(psutil.NoSuchProcess):
            for worker in run.children():
                worker.suspend()
                time.sleep(0.0002)
                worker.resume()
    report = json.loads((workspace / "out").read_text())
    assert (len(report["findings"]), report["unread"]) == (4, [])
