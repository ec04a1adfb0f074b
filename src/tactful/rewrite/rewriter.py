"""Reword the sentences that hold a span, each with the first candidate that passes every check."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from tactful.core.change import Fragment
from tactful.core.findings import Detection
from tactful.core.ports import Detector
from tactful.core.text import has_han, is_name, name_words, phrase_pattern, split_at, within
from tactful.inference.folder import ModelFolder
from tactful.rewrite import deletion
from tactful.rewrite.checks import passes
from tactful.rewrite.chinese import Chinese
from tactful.rewrite.english import English
from tactful.rewrite.masking import Passage, protected, windows
from tactful.rewrite.remote import Remote
from tactful.rewrite.splicing import splice

_MAX_SPANS = 10
_MAX_CHARACTERS = 2000


class Sanitizers:
    """Each is loaded at the first finding in its language, so a clean change pays for neither."""

    def __init__(self, folder: Path) -> None:
        self._load = cache(lambda kind: kind(ModelFolder(folder)))
        self._loading = threading.Lock()

    def of(self, text: str) -> English | Chinese:
        with self._loading:
            sanitizer: English | Chinese = self._load(Chinese if has_han(text) else English)
        return sanitizer


class ModelRewriter:
    def __init__(
        self,
        sanitizers: Sanitizers,
        detector: Detector,
        remote: Remote | None = None,
        tries: int | None = None,
    ) -> None:
        """`tries` limits the candidates for each passage."""
        self._sanitizers, self._detector = sanitizers, detector
        self._remote, self._tries = remote, tries

    def rewrite(
        self,
        fragment: Fragment,
        detection: Detection,
        protect: Sequence[str] = (),
        allow: tuple[str, ...] = (),
    ) -> str | None:
        text = fragment.text
        if fragment.kind == "identifier" or (is_name(text) and len(name_words(text)) > 1):
            name = deletion.from_name(text, detection.spans)
            terms = (re.compile(phrase_pattern(term)).search for term in protect)
            if not name or name == text or any(find(text) and not find(name) for find in terms):
                return None
            return name if self._is_clean(fragment, name, allow) else None
        if len(detection.spans) > _MAX_SPANS:
            return None
        found = windows(text, detection.spans)
        if any(end - start > _MAX_CHARACTERS for start, end in found):
            return None
        parts = split_at(text, found)
        for index, window in enumerate(found):
            spans = tuple(within(detection.spans, window))
            passage = Passage(parts[2 * index + 1], spans, detection.intent, (*protect, *allow))
            for candidate in islice(self._candidates(passage), self._tries):
                # Only a text that makes no point at all may go whole.
                if not candidate and passage.text == text.strip() and passage.intent != "none":
                    continue
                if passes(passage, candidate) and self._is_clean(fragment, candidate, allow):
                    parts[2 * index + 1] = candidate
                    break
            else:
                return None
        whole = splice(parts)
        if protected(whole, protect) != protected(text, protect):
            return None  # A passage ended inside an item, such as a code span with a full stop.
        return whole if whole in parts or self._is_clean(fragment, whole, allow) else None

    def _candidates(self, passage: Passage) -> Iterator[str]:
        if self._remote:
            yield from self._remote.candidates(passage)
        yield from self._sanitizers.of(passage.text).candidates(passage)

    def _is_clean(self, fragment: Fragment, text: str, allow: tuple[str, ...]) -> bool:
        (readings,) = self._detector.detect([replace(fragment, text=text)], allow)
        return all(reading.score < self._detector.thresholds.note for reading in readings)
