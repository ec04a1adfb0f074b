"""`tactful fix`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from tactful.app import output, policies, wiring
from tactful.app.commands import scan
from tactful.app.fixing import SourceFile
from tactful.core.change import Change
from tactful.core.errors import InputError
from tactful.core.findings import Edit, Finding
from tactful.pipeline import Pipeline
from tactful.platforms.local import changes
from tactful.report import terminal
from tactful.report.phrases import Phrases

_ANSWERS = {"y": "y", "yes": "y", "n": "n", "no": "n", "": "n", "a": "a", "q": "q"}


def run(options: Namespace) -> int:
    """A file that cannot be written is reported, and the others are still done."""
    if options.paths and options.base:
        raise InputError("--base does not go with paths", "Leave one out.")
    root, pipeline, change = scan.prepared(options)[1:] if options.paths else _branch(options)
    review = replace(pipeline, rewrites=False).review(change)
    phrases = Phrases(pipeline.rules.policy.report.language)
    in_files = [finding for finding in review.findings if finding.fragment.path]
    in_files.sort(key=lambda finding: (finding.fragment.path, finding.fragment.starts))
    dialogue, applied, code = _Dialogue(pipeline, phrases, "a" if options.yes else ""), 0, 0
    for path, findings in groupby(in_files, key=lambda finding: finding.fragment.path):
        try:
            file = SourceFile(root / str(path))
            applied += file.save(list(dialogue.accepted(file, findings)))
        except InputError as error:
            output.log(f"error: {error}")
            code = 2
    for item in review.skipped:
        if item.unread:
            output.log(f"{item.path} was not read: {item.reason}")
    left = len(review.findings) - applied
    output.write(f"{phrases.say('fix_summary', applied=applied, left=left)}\n", None)
    return code


def _branch(options: Namespace) -> tuple[Path, Pipeline, Change]:
    repository = changes.open_repository(Path.cwd())
    found = policies.local(repository.path, options.policy, options.adapter)
    pipeline = wiring.pipeline(found, repository.path, endpoint=options.endpoint)
    return (
        repository.path,
        pipeline,
        changes.working_tree(repository, options.base, pipeline.screen),
    )


class _Dialogue:
    def __init__(self, pipeline: Pipeline, phrases: Phrases, answer: str) -> None:
        self._pipeline, self._phrases, self._answer = pipeline, phrases, answer

    def accepted(self, file: SourceFile, findings: Iterable[Finding]) -> Iterator[Finding]:
        for found in findings:
            if self._answer == "q":
                return
            finding = replace(
                found, rewrite=self._pipeline.rewrite(found.fragment, found.detection)
            )
            if self._accepts(finding, file.preview(finding)):
                yield finding

    def _accepts(self, finding: Finding, preview: tuple[list[str], Edit] | None) -> bool:
        old, new = (preview[0], preview[1].replacement) if preview else ((), ())
        shown = terminal.render_edit(finding, old, new, self._phrases, output.wants_colour())
        output.write(shown, None)
        if preview and self._answer != "a":
            self._answer = self._ask()
        output.write("\n", None)
        return preview is not None and self._answer in ("y", "a")

    def _ask(self) -> str:
        """The end of input, or Ctrl-C, is like `q`: what was accepted so far is saved."""
        while True:
            output.write(f"{self._phrases.say('fix_question')} ", None)
            try:
                line = sys.stdin.readline()
            except KeyboardInterrupt:
                line = ""
            if answer := _ANSWERS.get(line.strip().lower()) if line else "q":
                return answer
