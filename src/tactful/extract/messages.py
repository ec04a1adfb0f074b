"""From a text outside any file to its one fragment."""

import re

from tactful.core.change import MAX_MESSAGE_CHARACTERS, Extraction, Fragment, Message, Skipped
from tactful.core.text import has_words
from tactful.extract import directives

_SURROGATE = re.compile("[\ud800-\udfff]")


def from_message(message: Message) -> Extraction | Skipped:
    """Exempt lines become spaces, so that spans still index the text as it was given."""
    if len(message.text) > MAX_MESSAGE_CHARACTERS:
        reason = f"longer than {MAX_MESSAGE_CHARACTERS:,} characters"
        return Skipped(f"({message.kind})", reason, unread=True)
    lines = _SURROGATE.sub("\ufffd", message.text).split("\n")
    reaches = [0 if message.kind == "review" else directives.reach(line) for line in lines]
    exempt = {index + step for index, reach in enumerate(reaches) for step in range(reach)}
    text = "\n".join(
        " " * len(line) if index in exempt else line for index, line in enumerate(lines)
    )
    fragment = Fragment(
        text.rstrip(), message.kind, ref=message.ref, url=message.url, bystander=message.bystander
    )
    return Extraction([fragment] if has_words(text) else [], sum(map(bool, reaches)))
