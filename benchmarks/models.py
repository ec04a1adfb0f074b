"""Time the loaded models on one core: `python -m benchmarks.models [ADAPTER]`."""

import os
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

from tactful.app import policies, process, wiring
from tactful.core.change import Excerpt, Extraction, FileChange, Fragment
from tactful.core.ports import Detector
from tactful.core.text import has_han
from tactful.extract.fragments import from_file
from tactful_train.data.rows import read_rows

TEXTS, FINDINGS, RUNS = 3000, 150, 3


def source_text() -> list[Fragment]:
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))[:40]
    found = (from_file(FileChange(path.name, (Excerpt(path.read_text()),))) for path in paths)
    distinct = {f.text: f for item in found if isinstance(item, Extraction) for f in item.fragments}
    return list(distinct.values())[:TEXTS]


def milliseconds(detector: Detector, fragments: list[Fragment], least: float) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        detector.detect(fragments, (), least)
        times.append((time.perf_counter() - started) * 1000 / len(fragments))
    return min(times)


def main() -> None:
    process.tune()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    (detector, rewriter), fragments = wiring.models(), source_text()
    least = detector.thresholds.note
    staged, alone = (
        milliseconds(detector, fragments, least),
        milliseconds(detector, fragments[::10], 0),
    )
    print(f"A fragment of source: {staged:.2f} ms, or {alone:.2f} ms without the first stage")
    for folder in sys.argv[1:]:
        adapted = wiring.models(policies.adapter_on_disk(folder)).detector
        print(f"With {folder}: × {milliseconds(adapted, fragments, least) / staged:.2f}")
    rows = [row for row in read_rows(Path("training/data/behaviour.jsonl")) if row.toxic]
    for is_chinese, language in enumerate(["English", "Chinese"]):
        texts = [Fragment(row.text, "comment") for row in rows if has_han(row.text) == is_chinese]
        times = []
        for fragment, readings in zip(texts[:FINDINGS], detector.detect(texts), strict=False):
            if (worst := max(readings, key=lambda reading: reading.score)).score >= least:
                started = time.perf_counter()
                rewriter().rewrite(fragment, worst)
                times.append((time.perf_counter() - started) * 1000)
        print(f"A rewrite in {language}, with its checks: {median(times):.0f} ms at the median")


if __name__ == "__main__":
    main()
