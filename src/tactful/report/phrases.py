"""The words of a report, in one language."""

import json
from typing import Any

from tactful.core.assets import TEMPLATES
from tactful.core.change import Fragment
from tactful.core.findings import LEVELS, Finding, Review

UNSURE = 0.8
"""A finding with a lower score is wrong too often to act on unread."""


class Phrases:
    def __init__(self, language: str = "en") -> None:
        self.table: dict[str, Any] = json.loads(
            (TEMPLATES / "phrases" / f"{language}.json").read_bytes()
        )

    def say(self, key: str, name: str | None = None, /, **values: object) -> str:
        phrase: str = self.table[key] if name is None else self.table[key].get(name, name)
        return phrase.format(**values) if values else phrase

    def count(self, what: str, number: int) -> str:
        forms: list[str] = self.table["count"][what]
        return forms[0 if number == 1 else -1].format(n=f"{number:,}")

    def verdict(self, review: Review, fixed: int = 0) -> str:
        """The headline, with the number of findings at each level."""
        name: str = review.status
        if review.status == "warn" and not review.count("warn"):
            name = "incomplete" if any(item.unread for item in review.skipped) else "bad_policy"
        elif review.status == "pass":
            name = (
                "overruled"
                if review.overruled
                else "fixed"
                if fixed
                else "notes"
                if review.findings
                else "clean"
            )
        counts = [self.count(level, n) for level in reversed(LEVELS) if (n := review.count(level))]
        return self.say("verdict", name) + (
            f" ({self.say('separator').join(counts)})" if counts else ""
        )

    def summary(self, review: Review, fixed: int = 0) -> str:
        files, fragments = (
            self.count("files", review.files),
            self.count("fragments", review.fragments),
        )
        extras = [
            self.count(what, n)
            for what, n in [("fixed", fixed), ("exemptions", review.exemptions)]
            if n
        ]
        return " ".join([self.say("scanned", files=files, fragments=fragments), *extras])

    def confidence(self, finding: Finding) -> str:
        """Rounded down, so that a model is never shown as certain."""
        ceiling = 100 if finding.detection.category == "denied" else 99
        return self.say("confidence", percent=min(ceiling, int(finding.detection.score * 100)))

    def reason(self, finding: Finding) -> str:
        reason = self.say("reason", finding.detection.category)
        return self.say("unsure", reason=reason) if finding.detection.score < UNSURE else reason

    def advice(self, finding: Finding, rewrite: str | None) -> str:
        """What to do. `rewrite` is the part of the finding's rewrite that is shown."""
        if rewrite is None:
            found = finding.detection
            advice = self.say("advice", found.category)
            if found.intent == "none" or finding.fragment.kind == "identifier":
                return advice
            return self.say("advice_by_intent", found.intent, advice=advice)
        if not rewrite:
            return self.say("delete_sentence" if finding.rewrite else "delete")
        return self.say("rename" if finding.fragment.kind == "identifier" else "try")

    def place(self, fragment: Fragment) -> str:
        """Where a text outside any file is."""
        commit = f" {fragment.ref[:8]}" if fragment.kind == "commit" and fragment.ref else ""
        return self.say("kind", fragment.kind) + commit
