"""The labelled sets that the detector is measured on."""

import re

from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources

HARSH = re.compile(
    r"""\b(?:fuck|shit|crap|damn|hell\b|ass(?:es|hole)?\b|wtf|suck|stupid|dumb|idiot|moron|brain.?d
    |retard|ugly|ugh\b|yuck|hate[sd]?\b|horribl|awful|insane|crazy|evil|nasty|lame\b|screw|bloody
    |piss|bastard|garbage|junk|trash|fool|abus|murder|zombie|victim|ridiculous|useless|disgust)
    |傻|垃圾|妈|媽|坑|蛋疼|恶心|屎|烂|蠢|笨|死|杀|滚|脏|狗|废|操你|卧槽""",
    re.IGNORECASE | re.VERBOSE,
)
"""Picks which real texts were read for evaluation, so that no model chose them. It labels none."""
_LONGEST = 500


def detection_sets(sources: Sources, split: str) -> dict[str, list[Row]]:
    real = [
        row for row in sources.mined(split) if len(row.text) <= _LONGEST and HARSH.search(row.text)
    ]
    sets = {
        "ToxiCR dev": sources.toxicr("dev"),
        "real GitHub comments": sources.labelled(split),
        "real source comments with harsh words": [row for row in real if row.kind == "comment"],
        "real commit messages with harsh words": [row for row in real if row.kind == "commit"],
        "written": sources.written(split),
        "behavioural cases": sources.behaviour() if split == "test" else [],
    }
    return {name: rows for name, rows in sets.items() if any(row.toxic for row in rows)}
