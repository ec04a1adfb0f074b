"""Load `tactful serve` from four clients: `python -m benchmarks.service [REQUESTS]`.

Every change is different: 100 added lines in each of four modules of Python's standard library.
"""

import json
import random
import re
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles

from tests.service import Service

CLIENTS, FILES, LINES, CONTEXT, WARM_UP = 4, 4, 100, 3, 20


def modules() -> list[tuple[str, list[str]]]:
    root = Path(sysconfig.get_path("stdlib"))
    paths = (p for p in sorted(root.rglob("*.py")) if not {"site-packages", "test"} & set(p.parts))
    texts = ((p.relative_to(root).as_posix(), p.read_text(errors="replace")) for p in paths)
    return [(name, lines) for name, text in texts if len(lines := text.split("\n")) > 4 * LINES]


def change(files: list[tuple[str, list[str]]], seed: int) -> bytes:
    rng, diff = random.Random(seed), []
    for name, lines in rng.sample(files, FILES):
        start = rng.randrange(len(lines) - LINES - 2 * CONTEXT)
        marks = " " * CONTEXT + "+" * LINES + " " * CONTEXT
        diff += [f"--- a/{name}", f"+++ b/{name}"]
        diff += [f"@@ -{start + 1},{2 * CONTEXT} +{start + 1},{len(marks)} @@"]
        diff += [mark + line for mark, line in zip(marks, lines[start:], strict=False)]
    return json.dumps({"diff": "\n".join(diff) + "\n"}).encode()


def main(count: int) -> None:
    files, client = modules(), threading.local()
    with Service() as service, ThreadPoolExecutor(CLIENTS) as pool:

        def timed(seed: int) -> float:
            if not hasattr(client, "connection"):
                client.connection = HTTPConnection(service.url.removeprefix("http://"))
            body, started = change(files, seed), time.perf_counter()
            client.connection.request(
                "POST", "/v1/check", body, {"Content-Type": "application/json"}
            )
            answer = client.connection.getresponse()
            if answer.read() and answer.status != 200:
                raise SystemExit(f"change {seed} was answered with {answer.status}")
            return time.perf_counter() - started

        def megabytes() -> int:
            text = service.get("/metrics").text
            return round(
                float(re.findall(r"(?m)^process_resident_memory_bytes (.*)", text)[0]) / 1e6
            )

        list(pool.map(timed, range(-WARM_UP, 0)))
        times, sizes, started = [], [], time.perf_counter()
        for tenth in range(10):
            times += pool.map(timed, range(tenth * count // 10, (tenth + 1) * count // 10))
            sizes.append(megabytes())
        seconds = time.perf_counter() - started
    cuts = quantiles(times, n=100)
    print(f"{count:,} changes, {CLIENTS} clients: {count / seconds:.1f} a second")
    print(f"Median {cuts[49] * 1000:.0f} ms, P99 {cuts[98] * 1000:.0f} ms")
    print(f"Megabytes after each tenth: {', '.join(map(str, sizes))}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
