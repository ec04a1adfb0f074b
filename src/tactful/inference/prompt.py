"""The sanitizer's input: the writer's intent, and a sentence with its toxic words marked."""

from collections.abc import Sequence
from itertools import groupby

from tokenizers import Tokenizer

from tactful.core.findings import Intent
from tactful.core.text import Span, overlaps

SPAN_OPEN, SPAN_CLOSE = "<extra_id_98>", "<extra_id_99>"
_PROMPTS = {"acknowledgement": "sorry"}


def prompt_ids(tokenizer: Tokenizer, text: str, spans: Sequence[Span], intent: Intent) -> list[int]:
    encoding = tokenizer.encode(text)
    tokens = zip(encoding.ids, encoding.offsets, strict=True)
    ids: list[int] = tokenizer.encode(
        f"{_PROMPTS.get(intent, intent)}:", add_special_tokens=False
    ).ids
    for marked, run in groupby(tokens, key=lambda token: overlaps(token[1], spans)):
        pieces = [piece for piece, _ in run]
        if marked:
            pieces = [tokenizer.token_to_id(SPAN_OPEN), *pieces, tokenizer.token_to_id(SPAN_CLOSE)]
        ids += pieces
    return ids
