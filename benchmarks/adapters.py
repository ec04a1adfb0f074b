"""Train an adapter for each invented team: `python -m benchmarks.adapters`, with the train extra.

400 of a team's rows are given to `tactful-train lora`. The other 200 are what it is measured on.
The other benchmarks use the adapters.
"""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.releases import CACHE

from tactful.app import policies
from tactful.core.assets import MODELS
from tactful.inference.adapter import Adapter
from tactful_train.data.rows import Row, read_rows, write_json_lines
from tactful_train.evaluation import detection, scoring

DATA = Path("training/data")
GIVEN = 400


def f1(rows: list[Row], adapters: list[Adapter]) -> float:
    return float(detection.overall(scoring.score(scoring.load(MODELS, None, adapters), rows))["f1"])


def main() -> None:
    behaviour = read_rows(DATA / "behaviour.jsonl")
    general = [row for row in behaviour if row.severity == 3 or not row.toxic]
    base = f1(general, [])
    print("| team | seconds | F1 for the team | F1 on general abuse |\n|---|---|---|---|")
    for path in sorted(DATA.glob("teams/*.jsonl")):
        random.Random(0).shuffle(rows := read_rows(path))
        shutil.rmtree(out := CACHE / "adapters" / path.stem, ignore_errors=True)
        write_json_lines(given := out.with_suffix(".jsonl"), map(Row.record, rows[:GIVEN]))
        command = [Path(sys.executable).with_name("tactful-train"), "lora", "--examples", given]
        started = time.perf_counter()
        subprocess.run([*command, "--out", out], check=True, stdout=sys.stderr)
        seconds, adapters = time.perf_counter() - started, [policies.adapter_on_disk(out)]
        team = f"{f1(rows[GIVEN:], []):.3f} to {f1(rows[GIVEN:], adapters):.3f}"
        print(
            f"| {path.stem} | {seconds:.0f} | {team} | {base:.3f} to {f1(general, adapters):.3f} |"
        )


if __name__ == "__main__":
    main()
