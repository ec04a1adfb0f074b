"""Bytes to text, and back."""

import codecs
import re

_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "big5",
    "cp1252",
    "cp1251",
    "cp932",
]
# Source is mostly ASCII, which would outvote the one comment that tells GBK from Latin-1.
_PLAIN_STRETCH = re.compile(rb"(?:\A|(?<=[ -~\s]{16}))[ -~\s]{8,}(?:\Z|(?=[ -~\s]{16}))")
_GUESS = 0.005
"""A confidence as low as this mostly means UTF-8 with a stray line in another encoding."""


def decode(data: bytes) -> str:
    return data.decode(_encoding(data), "replace")


def encode_like(data: bytes, text: str) -> bytes | None:
    """`text` in the encoding of `data`. None if that would change or lose any other character."""
    encoding, mark = _encoding(data), ""
    if data.startswith(codecs.BOM_UTF16_BE):  # Python's `utf-16` writes the other byte order.
        encoding, mark = "utf-16-be", "\ufeff"
    try:
        is_exact = (mark + decode(data)).encode(encoding) == data
        return (mark + text).encode(encoding) if is_exact else None
    except UnicodeEncodeError:
        return None


def _encoding(data: bytes) -> str:
    import chardet

    sample = _PLAIN_STRETCH.sub(b"", data)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)
    return found["encoding"] if found["encoding"] and found["confidence"] > _GUESS else "utf-8"
