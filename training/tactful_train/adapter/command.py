"""`tactful-train lora`: read the examples, hold some out, train, measure and store."""

import hashlib
import io
import json
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from tactful import __version__
from tactful.app import policies, wiring
from tactful.core.errors import InputError
from tactful.detect import selfcheck
from tactful.inference import adapter, lora
from tactful.inference.adapter import Adapter
from tactful.report import adapters as words
from tactful_train.adapter import examples
from tactful_train.adapter.settings import MAX_RANK, Settings
from tactful_train.data.rows import Row, write_json_lines
from tactful_train.evaluation import metrics, scoring

MAX_KEPT_BYTES = 750_000
"""With weights of the highest rank, the folder then stays under 2 MB."""
HELD_OUT = 5
"""One row in so many, of each class."""


def run(options: Namespace) -> None:
    out: Path | None = options.out or options.retrain
    if out is None:
        raise InputError("There is nowhere to put the adapter", "Give --out DIR.")
    if (
        out.exists()
        and not (out / adapter.MANIFEST).exists()
        and (out.is_file() or any(out.iterdir()))
    ):
        raise InputError(f"{out} exists, and is not an adapter", "Give --out a new folder.")
    earlier = _earlier(options.retrain)
    file = _examples_file(options, earlier)
    rows, settings = examples.read(file), _settings(options, earlier)
    is_inside = file.resolve() == (out / adapter.EXAMPLES).resolve()
    keep = options.keep_examples or is_inside or bool(earlier and earlier["examples"]["kept"])
    if keep and len(json.dumps([row.record() for row in rows])) > MAX_KEPT_BYTES:
        raise InputError(
            "The examples are too many to keep in the folder", "Leave --keep-examples out."
        )
    if earlier:
        is_same = earlier["examples"]["sha256"] == examples.digest(rows)
        print(f"These are {'' if is_same else 'not '}the examples that it was trained on before.")
    by_class = [[row for row in rows if row.toxic == toxic] for toxic in (0, 1)]
    held_out = [row for same in by_class for row in same[::HELD_OUT]]
    taught = [row for same in by_class for at, row in enumerate(same) if at % HELD_OUT]
    print(f"Training on {len(taught)} examples, with {len(held_out)} held out.", flush=True)

    from tactful_train.adapter import fitting  # Slow to import, so bad input is refused first.

    models, folder = wiring.folder(), wiring.detector_folder()
    arrays = fitting.fit(folder, taught, settings)
    np.savez(weights := io.BytesIO(), allow_pickle=False, **arrays)
    manifest: dict[str, Any] = {
        "format": adapter.FORMAT,
        "tactful": __version__,
        "base": lora.base_of(folder),
        "sha256": hashlib.sha256(weights.getvalue()).hexdigest(),
        "settings": asdict(settings),
        "examples": {
            "file": file.name if file.is_absolute() else file.as_posix(),
            "count": len(rows),
            "sha256": examples.digest(rows),
            "kept": keep,
        },
    }
    trained = Adapter(str(out), manifest, arrays)
    before, after = (_figures(models, held_out, applied) for applied in ([], [trained]))
    check = selfcheck.measure(folder, [trained])
    manifest["held_out"] = {"rows": len(held_out), "before": before, "after": after}
    manifest["self_check"] = check.summary() | {"of": manifest["sha256"]}
    _store(out, manifest, weights.getvalue(), rows if keep else None, is_inside)

    print("\nHeld out   precision  recall    F1")
    for name, found in [("before", before), ("after", after)]:
        print(f"{name:<10} {found['precision']:>9.2f} {found['recall']:>7.2f} {found['f1']:>5.2f}")
    if after["f1"] <= before["f1"]:
        print("The adapter is no better on them. Add examples of what the base model gets wrong.")
    print(f"\n{words.self_check(str(out), check)}")
    print("Commit the folder, and name it under `adapter:` in .tactful.yml.")
    if not keep:
        print(f"Keep {file.name}: a release with a new model needs it to train the adapter again.")


def _earlier(folder: Path | None) -> dict[str, Any] | None:
    return adapter.read_manifest(str(folder), policies.on_disk(folder)) if folder else None


def _examples_file(options: Namespace, earlier: dict[str, Any] | None) -> Path:
    if options.examples:
        return Path(options.examples)
    if earlier and earlier["examples"]["kept"]:
        return Path(options.retrain, adapter.EXAMPLES)
    name = earlier["examples"]["file"] if earlier else "FILE"
    raise InputError("There are no examples to train on", f"Give --examples {name}.")


def _settings(options: Namespace, earlier: dict[str, Any] | None) -> Settings:
    names = [field.name for field in fields(Settings)]
    stored = {
        name: value for name, value in (earlier or {}).get("settings", {}).items() if name in names
    }
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    settings = replace(Settings(**stored), **given)
    if not 1 <= settings.rank <= MAX_RANK or min(settings.alpha, settings.epochs) < 1:
        raise InputError(
            f"--rank must be from 1 to {MAX_RANK}, and --alpha and --epochs at least 1",
            "Change it.",
        )
    return settings


def _figures(models: Path, rows: Sequence[Row], adapters: list[Adapter]) -> dict[str, float]:
    """Through the int8 graph and the default policy, as a check would run."""
    scored = scoring.score(scoring.load(models, adapters=adapters), rows)
    hits = sum(bool(item.level and item.row.toxic) for item in scored)
    flagged, toxic = sum(bool(item.level) for item in scored), sum(bool(row.toxic) for row in rows)
    return metrics.from_counts(hits, flagged, toxic)


def _store(
    out: Path, manifest: dict[str, Any], weights: bytes, kept: list[Row] | None, is_source: bool
) -> None:
    """Every file is written in full before any takes the place of an earlier one.

    Examples that were read from the folder stay as their owner wrote them.
    """
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out) as scratch:
            Path(scratch, adapter.WEIGHTS).write_bytes(weights)
            Path(scratch, adapter.MANIFEST).write_text(
                json.dumps(manifest, indent=2) + "\n", "utf-8"
            )
            if kept and not is_source:
                write_json_lines(Path(scratch, adapter.EXAMPLES), (row.record() for row in kept))
            for path in list(Path(scratch).iterdir()):
                shutil.move(path, out / path.name)
        if not kept:
            (out / adapter.EXAMPLES).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {out}: {error.strerror}", "Choose another --out."
        ) from error
