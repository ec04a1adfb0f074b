"""Check that nothing which is measured on can be trained on."""

import logging
from collections import Counter

from tactful.core.errors import InputError
from tactful_train.data.sources import Sources

_STOCK_PHRASE = 60
"""A text as short as "thanks, merged" turns up in many threads."""
log = logging.getLogger(__name__)


def check(sources: Sources) -> None:
    """A package or a thread in two splits is an error. A repeated text is only left out."""
    groups = [
        f"{registry} package {name}"
        for split in sources.pins.values()
        for registry, names in split.items()
        for name in names
    ]
    threaded = [
        row
        for name in ("incivility", "heated-prs")
        for row in sources.public(name)
        if row.group and len(row.key) > _STOCK_PHRASE
    ]
    for split in ("train", "dev", "test"):
        keys = {row.key for row in sources.labelled(split)}
        groups += {f"thread {row.group}" for row in threaded if row.key in keys}
    if twice := [group for group, count in Counter(groups).items() if count > 1]:
        raise InputError(f"The {twice[0]} is in two splits", "Keep it in one.")
    rows = sources.written("train") + sources.labelled("train") + sources.toxicr("train")
    repeats = len(rows) - len(sources.trainable(rows))
    log.info("%d training rows repeat a held-out text, and are left out", repeats)
