"""Names for fragments. They are made of the words and their file, so they survive a rebase."""

import hashlib
from collections import Counter

from tactful.core.change import Fragment


class Fingerprints:
    """Fragments that read the same are told apart by their order."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def of_next(self, fragment: Fragment) -> str:
        identity = _digest(f"{fragment.kind}\0{fragment.path}\0{' '.join(fragment.text.split())}")
        self._seen[identity] += 1
        return _digest(f"{identity}{self._seen[identity]}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
