"""`tactful adapter inspect` and `tactful adapter list`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tactful.app import output, policies, wiring
from tactful.core.errors import AdapterError
from tactful.detect import selfcheck
from tactful.report import adapters as words
from tactful.report.escaping import to_json


def run(options: Namespace) -> int:
    folder = wiring.detector_folder()
    if options.action == "list":
        records = [_entry(path) for path in policies.catalogue(options.folder)]
        text = words.catalogue(records)
    else:
        adapters = list(map(policies.adapter_on_disk, options.folders))
        groups = [[adapter] for adapter in adapters] + [adapters] * (len(adapters) > 1)
        checks = [([a.name for a in group], selfcheck.measure(folder, group)) for group in groups]
        records = [{"adapters": names, **asdict(check)} for names, check in checks]
        text = "\n".join(words.self_check(" + ".join(names), check) for names, check in checks)
    output.write(to_json(records, indent=2) if options.format == "json" else text, options.output)
    return 0


def _entry(path: Path) -> dict[str, Any]:
    """One that cannot be used is listed too, with the reason."""
    try:
        adapter = policies.adapter_on_disk(path)
        wiring.fitted(adapter)
    except AdapterError as error:
        return {"folder": str(path), "error": str(error)}
    manifest = adapter.manifest
    return {
        "folder": str(path),
        "examples": manifest["examples"]["count"],
        "held_out": manifest["held_out"],
        "self_check": manifest["self_check"],
    }
