"""What became of each finding, kept out of sight in the report comment between runs."""

import base64
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from tactful.core.findings import Finding, Review
from tactful.platforms.interface import MARKER

_RECORD = re.compile(rf"{MARKER}ledger 1 ([\w+/=]+) -->\s*\Z")
_MAX_ENTRIES = 100
_MAX_TEXT = 400
_MAX_ENCODED = 16_000
_MAX_DECODED = 500_000


@dataclass(frozen=True)
class Entry:
    fingerprint: str
    state: Literal["open", "dismissed", "fixed"]
    path: str | None
    kind: str
    category: str
    severity: int
    text: str
    """Empty for a long text, and for a review comment, which its writer may want gone."""


def advance(earlier: Sequence[Entry], review: Review) -> list[Entry]:
    """A finding is fixed if its words are gone, not if they are exempted, excluded or allowed."""
    entries = [_entry(finding) for finding in (*review.overruled, *review.findings)]
    standing = {entry.text for entry in entries if entry.text}  # In a file that was renamed.
    unseen = {item.path for item in review.skipped}
    for entry in earlier:
        hidden = review.exemptions or {entry.path, "*"} & unseen
        gone = entry.fingerprint not in review.remaining and entry.text not in standing
        if gone and entry.state == "open" and not hidden:
            entries.append(replace(entry, state="fixed"))
        elif gone and entry.state != "open":
            entries.append(entry)
    return entries


def encode(entries: Sequence[Entry]) -> str:
    kept = list(entries[:_MAX_ENTRIES])
    while True:
        packed = zlib.compress(json.dumps([astuple(entry) for entry in kept]).encode())
        if len(encoded := base64.b64encode(packed).decode()) <= _MAX_ENCODED:
            return f"{MARKER}ledger 1 {encoded} -->"
        kept = kept[: len(kept) * 3 // 4]


def decode(body: str) -> list[Entry]:
    """Empty if someone has edited the record away or damaged it."""
    record = _RECORD.search(body)
    try:
        packed = base64.b64decode(record[1]) if record else b""
        rows = json.loads(zlib.decompressobj().decompress(packed, _MAX_DECODED))
        entries = [Entry(*row) for row in rows]
        return list(dict.fromkeys(entries))  # Hashing refuses a list in the place of a text.
    except (zlib.error, ValueError, TypeError, RecursionError):
        return []


def _entry(finding: Finding) -> Entry:
    fragment, detection = finding.fragment, finding.detection
    kept = len(fragment.text) <= _MAX_TEXT and (
        fragment.kind != "review" or finding.overruled == "dismissed"
    )
    return Entry(
        finding.fingerprint,
        "dismissed" if finding.overruled == "dismissed" else "open",
        fragment.path,
        fragment.kind,
        detection.category,
        detection.severity,
        fragment.text if kept else "",
    )
