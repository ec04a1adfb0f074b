"""An adapter's self-check, and a catalogue of adapters, in plain words."""

from collections.abc import Iterator, Sequence
from typing import Any

from tactful.core.selfcheck import Flip, SelfCheck, Shift
from tactful.report.escaping import printable

_EXAMPLES = 3
_LEAST_DIRECTION = 0.05
_NAMES = {
    "en": "English",
    "zh": "Chinese",
    "harmless": "harmless text that looks rude",
    "ordinary": "ordinary code",
}
_RISKS = {
    "missed-threats": "stops finding threats",
    "missed-discrimination": "stops finding discrimination",
    "false-alarms": "flags ordinary code",
}


def self_check(title: str, check: SelfCheck) -> str:
    return "".join(f"{printable(line)}\n" for line in [f"== {title}", *_lines(check)])


def catalogue(entries: Sequence[dict[str, Any]]) -> str:
    lines = [line for entry in entries for line in _entry(entry)] or ["There is no adapter here."]
    return "".join(f"{printable(line)}\n" for line in lines)


def _lines(check: SelfCheck) -> Iterator[str]:
    trends = [shift for shift in check.shifts if shift.trend]
    moved = {name: far for name, far in check.directions.items() if abs(far) >= _LEAST_DIRECTION}
    flips = [
        ("No longer found", check.forgotten),
        ("Newly found", check.newly_found),
        ("New false alarms", check.false_alarms),
    ]
    if not (trends or moved or check.words or any(found for _, found in flips)):
        yield f"No change: all {check.probes} probes get the base model's answer."
        return
    yield f"Of {check.probes} probes, {sum(len(found) for _, found in flips)} change their verdict."
    for shift in sorted(trends, key=_prominence):
        yield (
            f"{_trend(shift)}: flags {shift.after} of {shift.probes}, where the base flags "
            f"{shift.before} (log-odds {shift.move:+.1f})."
        )
    steady = [
        _subject(shift) for shift in check.shifts if not shift.trend and shift.facet == "category"
    ]
    if steady:
        yield f"No clear change in {', '.join(steady)}."
    for verb, sign in [("more", 1), ("less", -1)]:
        if words := [
            f"{word} {move:+.1f}" for word, move in check.words.items() if move * sign > 0
        ]:
            yield f"Words that weigh {verb}, in log-odds: {', '.join(words)}."
    if moved:
        shifts = ", ".join(f"{name} {far:+.2f}" for name, far in check.directions.items())
        yield f"Along each category's direction, where -1 is as far as harmless text: {shifts}."
    for heading, found in flips:
        yield f"{heading}: {len(found) or 'none'}."
        yield from map(_example, found[:_EXAMPLES])
    yield _gate(check.risks)


def _entry(entry: dict[str, Any]) -> Iterator[str]:
    yield f"== {entry['folder']}"
    if "error" in entry:
        yield entry["error"]
        return
    check, held_out = entry["self_check"], entry["held_out"]
    yield (
        f"{entry['examples']} examples. F1 on the {held_out['rows']} held out: "
        f"{held_out['before']['f1']:.2f} before, {held_out['after']['f1']:.2f} after."
    )
    trends = sorted((Shift(**shift) for shift in check["trends"]), key=_prominence)
    named = [f"{_trend(s)} ({s.before} to {s.after} of {s.probes})." for s in trends[:_EXAMPLES]]
    yield " ".join(named) or "No clear change on the probes."
    yield f"No longer found: {check['forgotten']}. New false alarms: {check['false_alarms']}."
    yield _gate(check["risks"])


def _prominence(shift: Shift) -> tuple[bool, float]:
    return shift.facet in ("kind", "language"), -abs(shift.after - shift.before) / shift.probes


def _subject(shift: Shift) -> str:
    return f"the kind {shift.name}" if shift.facet == "kind" else _NAMES.get(shift.name, shift.name)


def _trend(shift: Shift) -> str:
    return f"{str(shift.trend).capitalize()} on {_subject(shift)}"


def _example(flip: Flip) -> str:
    return f"  {flip.before:.2f} → {flip.after:.2f} ({flip.group}) {' '.join(flip.text.split())}"


def _gate(risks: Sequence[str]) -> str:
    if not risks:
        return "It passes the gate."
    what = " and ".join(_RISKS.get(risk, risk) for risk in risks)
    return f"It {what}, so it is refused unless the policy has `accept: [{', '.join(risks)}]`."
