"""What the English pairs teach besides the model: the words and the edits that they agree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from tactful.core.text import split_at
from tactful.rewrite.english import WORD
from tactful_train.sanitizer.pairs import Pair

LEAST_USES = 3
LEAST_AGREEMENT = 0.5


def learn(pairs: Iterable[Pair]) -> dict[str, Any]:
    """`words` are those that rewrites bring in. `phrases` is a marked phrase's usual fate."""
    words: Counter[str] = Counter()
    fates: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for pair in pairs:
        target = pair.target.lower()
        words.update(set(WORD.findall(target)) - set(WORD.findall(pair.source.lower())))
        if len(pair.spans) == 1:
            before, phrase, after = (p.strip().lower() for p in split_at(pair.source, pair.spans))
            before = before.removesuffix(" an").removesuffix(" a")
            is_local = target.startswith(before) and target[len(before) :].endswith(after)
            fate = target[len(before) :].removesuffix(after).strip() if is_local else None
            fates[phrase][fate and f"{fate} ".removeprefix("an ").removeprefix("a ").strip()] += 1
    usual = {phrase: (*found.most_common(1)[0], found.total()) for phrase, found in fates.items()}
    return {
        "words": sorted(word for word, count in words.items() if count > 1),
        "phrases": {
            phrase: fate
            for phrase, (fate, count, total) in sorted(usual.items())
            if fate is not None and count >= max(LEAST_USES, LEAST_AGREEMENT * total)
        },
    }
