"""Time `tactful scan` beside Detoxify's model: `python -m benchmarks.scan [LINES...]`."""

import random
import sys
from statistics import median

from benchmarks import peers, releases
from benchmarks.changes import ADAPTER
from benchmarks.processes import TACTFUL, Command

from tactful.extract.skipping import reason_for_path
from tactful.platforms.local import folders

RUNS = 3
SIZES = (180_000, 1_800_000)
SAMPLE = 1000


def main() -> None:
    rate = 0.0
    for lines in map(int, sys.argv[1:] or SIZES):
        root = releases.corpus(lines)
        change = folders.whole_files(folders.list_files([root], root), root, reason_for_path)
        texts = sorted({fragment.text for fragment in peers.fragments(change.files)})
        commands = {f"{lines:,}": Command([TACTFUL, "scan", "."], root)}
        if not rate:
            sample = random.Random(0).sample(texts, SAMPLE)
            rate = float(peers.commands(sample, releases.CACHE)["Detoxify"].output())
            print(f"Detoxify, once loaded, on {SAMPLE:,} of the texts: {rate:.1f} a second\n")
            print("| lines | distinct texts | seconds | texts a second | × Detoxify | MB |")
            print("|---|---|---|---|---|---|")
            adapted = [TACTFUL, "scan", ".", "--adapter", ADAPTER]
            commands[f"{lines:,}, with an adapter"] = Command(adapted, root)
        for name, command in commands.items():
            megabytes, seconds = command.megabytes(), median(command.seconds() for _ in range(RUNS))
            speed = len(texts) / seconds
            print(
                f"| {name} | {len(texts):,} | {seconds:.1f} | {speed:,.0f} | {speed / rate:.0f} "
                f"| {megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
