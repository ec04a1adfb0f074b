"""`tactful text`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from tactful.app import output, policies, wiring
from tactful.app.results import fragment_of, of_texts
from tactful.core.batching import batches
from tactful.core.change import Change, Fragment, Kind, Message
from tactful.core.errors import InputError
from tactful.core.findings import Contribution
from tactful.detect.explanation import explain
from tactful.diff.decoding import decode
from tactful.pipeline import Pipeline
from tactful.report import machine
from tactful.report.escaping import to_json

_BATCH_CHARACTERS = 200_000


def run(options: Namespace) -> int:
    found = policies.local(policies.project_root(Path.cwd()), options.policy, options.adapter)
    pipeline = wiring.pipeline(found, rewrite=options.rewrite, endpoint=options.endpoint)
    if (options.explain or options.jsonl) and options.format not in ("text", "json"):
        raise InputError(
            f"--explain and --jsonl do not go with --format {options.format}", "Leave it out."
        )
    if options.jsonl is None:
        text = decode(output.read_input("-")) if options.text == "-" else options.text
        message = Message(options.kind, text)
        words = _explained(pipeline, fragment_of(message)) if options.explain else None
        return output.deliver(pipeline.review(Change(messages=[message])), found, options, words)
    fragments = list(_fragments(options.jsonl, options.kind))
    output.write("", options.output)
    for batch in batches(fragments, lambda fragment: len(fragment.text), _BATCH_CHARACTERS):
        results = of_texts(pipeline, batch)
        for fragment, result in zip(batch, results, strict=True) if options.explain else ():
            result["explanation"] = machine.as_words(_explained(pipeline, fragment))
        output.write("".join(map(to_json, results)), options.output, append=True)
    return 0


def _fragments(name: str, default_kind: Kind) -> Iterator[Fragment]:
    for number, line in enumerate(decode(output.read_input(name)).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name}, line {number}: not JSON ({error})", "Write one object on each line."
            ) from error
        row = {key.lower(): row[key] for key in row} | row if isinstance(row, dict) else {}
        if not isinstance(row.get("text"), str):
            raise InputError(
                f'{name}, line {number}: there is no "text" string',
                'Write one {"text": "..."} on each line, and no array around them.',
            )
        kind: Any = str(row.get("kind") or default_kind).strip().lower()
        if kind not in get_args(Kind):
            raise InputError(
                f"{name}, line {number}: {kind!r} is not a kind",
                f"Use one of: {', '.join(get_args(Kind))}.",
            )
        yield fragment_of(Message(kind, row["text"]))


def _explained(pipeline: Pipeline, fragment: Fragment) -> list[Contribution]:
    settings = pipeline.rules.settings(None)
    return explain(pipeline.models[settings.adapter].detector, fragment, settings.reading.allow)
