"""The release gate: in what a candidate is worse than the shipped models, beyond mere noise."""

from collections.abc import Iterator
from typing import Any

Figures = dict[str, Any]
F1_TOLERANCE = 0.01
ALARM_TOLERANCE = 0.3
"""Per 10,000 fragments."""
FAIR_IDENTITY_RATE = 0.02


def regressions(candidate: Figures, shipped: Figures) -> list[str]:
    return [
        f"{name}: {new} against {old}"
        for name, new, old, is_worse in _comparisons(candidate, shipped)
        if is_worse
    ]


def _comparisons(new: Figures, old: Figures) -> Iterator[tuple[str, float, float, bool]]:
    for name, figures in new.get("detection", {}).items():
        ours, theirs = figures.get("f1", 0), old["detection"][name].get("f1", 0)
        # On a small set, one row must not decide.
        margin = max(F1_TOLERANCE, 1 / max(1, figures["toxic"]))
        yield f"F1 on {name}", ours, theirs, ours < theirs - margin
        ours, theirs = figures["span f1"], old["detection"][name]["span f1"]
        yield f"span F1 on {name}", ours, theirs, ours < theirs - 2 * margin
    for level in ("wrong", "fail") if "alarms" in new else ():
        ours, theirs = new["alarms"][level], old["alarms"][level]
        yield f"{level} findings per 10,000", ours, theirs, ours > theirs + ALARM_TOLERANCE
    for language, groups in new.get("identity", {}).items():
        yield f"groups measured on HateCheck ({language})", len(groups), 1, not groups
        for group, ours in groups.items():
            theirs = old["identity"][language][group]
            is_worse = ours > max(theirs, FAIR_IDENTITY_RATE)
            yield f"harmless sentences on {group} flagged ({language})", ours, theirs, is_worse
    for language, figures in new.get("rewrites", {}).items():
        ours, theirs = (
            round(found["with a rewrite"] * found["edits"]["precision"], 3)
            for found in (figures, old["rewrites"][language])
        )
        yield f"rewrites offered × edit precision ({language})", ours, theirs, ours < theirs - 0.02
