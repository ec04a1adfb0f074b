"""Time every interface, whole process, beside the other tools: `python -m benchmarks.changes`."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from benchmarks import peers, releases
from benchmarks.processes import TACTFUL, Command
from tests.fakes.github import GitHub
from tests.fakes.gitlab import GitLab
from tests.fakes.history import History
from tests.samples import SWEARING
from tests.service import Service

from tactful.extract.skipping import reason_for_path
from tactful.platforms.local import texts

RUNS = 3
SIZES = (400, 10_000)
ADAPTER = releases.CACHE / "adapters/no-sarcasm"
POLICY = 'exclude: ["fixtures/**"]\nallow: ["DLL hell"]\ncategories: {profanity: note}\n'


def interfaces(history: History, service: Service) -> dict[str, Command]:
    scratch, repository = history.path.parent, history.path
    diff = history.git("diff", "main")
    fragments = peers.fragments(texts.from_diff(diff, repository, reason_for_path).files)
    rows = "".join(json.dumps({"text": f.text, "kind": f.kind}) + "\n" for f in fragments)
    files = {"change.diff": diff, "policy.yml": POLICY, "texts.jsonl": rows, "message": "Tidy up"}
    history.write({f"../{name}": content for name, content in files.items()})
    history.git("clone", "--branch=main", ".", "../staged")
    history.git("-C", "../staged", "apply", "--index", "../change.diff")
    history.git("clone", ".", "../rude")
    history.git("-C", "../rude", "commit", "--amend", "-m", SWEARING)
    api = "import tactful; tactful.check_diff(open('change.diff', 'rb').read())"
    action = [sys.executable, "-I", Path("entrypoint.py").absolute()]
    check = [TACTFUL, "check", "--base=main"]
    return peers.commands(list({fragment.text for fragment in fragments}), scratch) | {
        "`check`": Command(check, repository),
        "`check`, with a policy": Command([*check, "--policy=../policy.yml"], repository),
        "`check`, with an adapter": Command([*check, "--adapter", ADAPTER], repository),
        "`check`, with a finding to rewrite": Command(
            [TACTFUL, "check", "--base=origin/main"], scratch / "rude"
        ),
        "`check --diff`": Command([TACTFUL, "check", "--diff=change.diff"], scratch),
        "`check --endpoint`": Command([*check, "--endpoint", service.url], repository),
        "the hook, on the index": Command([TACTFUL, "check", "--staged"], scratch / "staged"),
        "the hook, on a message": Command([TACTFUL, "check", "--commit-msg=message"], scratch),
        "`text --jsonl`": Command([TACTFUL, "text", "--jsonl=texts.jsonl"], scratch),
        "Python API": Command([sys.executable, "-c", api], scratch),
        "the GitHub action": Command(action, scratch, GitHub(history).environment(scratch)),
        "the GitLab job": Command(action, scratch, GitLab(history).environment(scratch)),
    }


def measure(lines: int, service: Service) -> dict[str, tuple[float, float]]:
    """The mean over the changes of the median seconds, and the most megabytes."""
    seconds, megabytes = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for history in releases.changes(lines, Path(scratch)):
            commands = interfaces(history, service)
            report = Command([TACTFUL, "check", "--format=json"], history.path).output()
            findings, scanned = (json.loads(report)[key] for key in ("findings", "scanned"))
            size = history.text("diff", "--shortstat", "main")
            print(f"{history.path.parent.name}: {size}, {scanned}, {len(findings)} findings")
            if lines > SIZES[0]:  # It would take minutes.
                del commands["Detoxify"]
            for name, command in commands.items():
                megabytes[name].append(command.megabytes())
            runs = [{name: c.seconds() for name, c in commands.items()} for _ in range(RUNS)]
            for name in commands:
                seconds[name].append(median(run[name] for run in runs))
    return {name: (mean(seconds[name]), max(megabytes[name])) for name in seconds}


def main() -> None:
    with Service() as service:
        for lines in map(int, sys.argv[1:] or SIZES):
            found = measure(lines, service)
            print(f"\n| {lines:,} lines | seconds | of alex's | of alt-profanity-check's | MB |")
            print("|---|---|---|---|---|")
            for name, (seconds, megabytes) in found.items():
                alex, other = (seconds / found[peer][0] for peer in ("alex", "alt-profanity-check"))
                print(f"| {name} | {seconds:.2f} | {alex:.2f} | {other:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
