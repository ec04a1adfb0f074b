"""Time `tactful scan` beside Detoxify's model: `python -m benchmarks.scan [LINES...]`."""

import random
import sys
from pathlib import Path
from statistics import median

from benchmarks import peers, releases
from benchmarks.changes import ADAPTER
from benchmarks.processes import TACTFUL, Command

from tactful.extract.skipping import reason_for_path
from tactful.platforms.local import folders

RUNS = 3
SIZES = (180_000, 1_800_000)
SAMPLE = 500


def distinct_texts(root: Path) -> list[str]:
    change = folders.whole_files(folders.list_files([root], root), root, reason_for_path)
    return sorted({fragment.text for fragment in peers.fragments(change.files)})


def main() -> None:
    cases: dict[str, tuple[Command, list[str]]] = {}
    for lines in map(int, sys.argv[1:] or SIZES):
        texts = distinct_texts(root := releases.corpus(lines))
        cases[f"{lines:,}"] = Command([TACTFUL, "scan", "."], root), texts
        if len(cases) == 1:
            adapted = Command([TACTFUL, "scan", ".", "--adapter", ADAPTER], root)
            cases[f"{lines:,}, with an adapter"] = adapted, texts
            sample = random.Random(0).sample(texts, SAMPLE)
    detoxify = peers.commands(sample, releases.CACHE)["Detoxify"]
    megabytes = {name: command.megabytes() for name, (command, _) in cases.items()}
    runs = [
        {"rate": float(detoxify.output())}
        | {name: case[0].seconds() for name, case in cases.items()}
        for _ in range(RUNS)
    ]
    rate = median(run["rate"] for run in runs)
    print(f"Detoxify, once loaded, on {SAMPLE:,} of the texts: {rate:.1f} a second\n")
    print("| lines | distinct texts | seconds | texts a second | × Detoxify | MB |")
    print("|---|---|---|---|---|---|")
    for name, (_, texts) in cases.items():
        speed = len(texts) / (seconds := median(run[name] for run in runs))
        print(
            f"| {name} | {len(texts):,} | {seconds:.1f} | {speed:,.0f} | {speed / rate:.0f} "
            f"| {megabytes[name]:.0f} |"
        )


if __name__ == "__main__":
    main()
