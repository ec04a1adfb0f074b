"""Turn the records of each public set, as its authors publish them, into rows."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from ftfy import fix_encoding

from tactful.core import verbatim
from tactful.core.text import Span
from tactful_train.data.rows import Row

Records = list[dict[str, Any]]
_MENTION = re.compile(r"(?<![\w/`])@[A-Za-z0-9][\w-]*")
_HARMLESS = ("ident_neutral_nh", "ident_pos_nh", "negate_neg_nh")


def rows(name: str, records: Records) -> Iterator[Row]:
    return _FORMATS.get(name, _texts)(records)


def _toxicr(records: Records) -> Iterator[Row]:
    """Duplicates take their majority label, and ties go. The test split is left out."""
    copies: defaultdict[str, Records] = defaultdict(list)
    for record in records:
        text = str(record["text"] or "")
        copies[re.sub(r"\W+", "", text.lower()) or text].append(record)
    for key, same in copies.items():
        bucket = _number(f"cr:{key}") % 100
        votes = 2 * sum(bool(record["is_toxic"]) for record in same) - len(same)
        if key and votes and bucket >= 15:
            record = next(record for record in same if bool(record["is_toxic"]) == (votes > 0))
            spans = _runs(json.loads(record["spans"] or "[]")) if votes > 0 else []
            split = "dev" if bucket < 25 else "train"
            yield Row(str(record["text"]), int(votes > 0), spans=spans, split=split)


def _runs(offsets: list[int]) -> list[Span]:
    runs = groupby(enumerate(sorted(set(offsets))), key=lambda item: item[1] - item[0])
    found = ([offset for _, offset in run] for _, run in runs)
    return [(run[0], run[-1] + 1) for run in found]


def _incivility(records: Records) -> Iterator[Row]:
    """One thread in five is a test split, and is left out."""
    for record in records:
        if _number(record["issue_id"]) % 5:
            toxic = int(record["tbdf"] not in ("", "None"))
            yield Row(_anonymous(record["comment_body"]), toxic, group=record["issue_id"])


def _gitter(records: Records) -> Iterator[Row]:
    return (Row(_anonymous(record["message"]), int(record["is_toxic"] or 0)) for record in records)


def _sgid(records: Records) -> Iterator[Row]:
    """A row that is not sexist may be toxic otherwise, unless it holds none of the keywords."""
    for record in records:
        toxic = 1 if record["target"] else 0 if record["Dataset"] == "no-keyword" else None
        yield Row(_anonymous(record["message"]), toxic)


def _paradetox(records: Records) -> Iterator[Row]:
    return (Row(record["toxic"].strip(), 1, rewrite=record["neutral1"]) for record in records)


def _cold(records: Records) -> Iterator[Row]:
    return (Row(record["TEXT"].strip(), int(record["label"]), lang="zh") for record in records)


def _hatecheck(records: Records) -> Iterator[Row]:
    """What is not hateful may still swear or abuse, so only the plainly harmless counts as 0."""
    for record in records:
        if record.get("disagreement_in_case") != "True":
            test = record["functionality"]
            yield Row(
                record["test_case"].strip(),
                1 if record["label_gold"] == "hateful" else 0 if test in _HARMLESS else None,
                lang="zh" if "mhc_case_id" in record else "en",
                category=test,
                group=record["target_ident"] or None,
            )


def _texts(records: Records) -> Iterator[Row]:
    """The column with the most words, without labels."""
    column = max(records[0], key=lambda name: sum(str(r[name]).count(" ") for r in records))
    return (Row(_anonymous(record[column])) for record in records)


def _anonymous(text: object) -> str:
    mended = fix_encoding(str(text or "")).replace("\r\n", "\n")
    return _MENTION.sub("@user", re.sub(verbatim.EMAIL, "user@example.com", mended)).strip()


def _number(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


_FORMATS: dict[str, Callable[[Records], Iterator[Row]]] = {
    "toxicr": _toxicr,
    "incivility": _incivility,
    "gitter": _gitter,
    "sgid": _sgid,
    "paradetox": _paradetox,
    "cold": _cold,
    "hatecheck-en": _hatecheck,
    "hatecheck-zh": _hatecheck,
}
