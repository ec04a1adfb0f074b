"""`tactful check`."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from tactful.app import output, policies, progress, wiring
from tactful.core.change import Change, Screen
from tactful.core.errors import InputError
from tactful.core.findings import Review
from tactful.platforms.local import changes, texts
from tactful.platforms.local.git import Repository
from tactful.report.phrases import Phrases


def run(options: Namespace) -> int:
    is_file = options.diff is not None or options.commit_msg is not None
    if (is_file or options.staged) and (options.base or options.head):
        raise InputError(
            "--base and --head do not go with --staged, --diff or --commit-msg", "Leave one out."
        )
    repository = None if is_file else changes.open_repository(Path.cwd())
    bare = repository is not None and repository.is_bare
    root = repository.path if repository else policies.project_root(Path.cwd())
    if repository and bare and not options.policy:
        found = policies.find(partial(repository.file, "HEAD"), None, options.adapter)
    else:
        found = policies.local(root, options.policy, options.adapter)
    pipeline = wiring.pipeline(found, root, rewrite=options.rewrite, endpoint=options.endpoint)
    if repository is None:
        change = _from_file(options, root, pipeline.screen)
    elif options.staged:
        change = changes.staged(repository, pipeline.screen)
    elif options.head or bare:
        change = changes.between(repository, options.base, options.head or "HEAD", pipeline.screen)
    else:
        change = changes.working_tree(repository, options.base, pipeline.screen)
    code = output.deliver(review := pipeline.review(progress.tracked(change)), found, options)
    if hint := _hint(options, review, is_file):
        output.log(Phrases(found.policy.report.language).say(hint, file=options.commit_msg))
    return code


def _hint(options: Namespace, review: Review, is_file: bool) -> str | None:
    if options.staged or options.commit_msg:
        if review.status != "fail" or options.format != "text":
            return None
        return "hook_staged" if options.staged else "hook_message"
    return (
        None if is_file or review.files or review.fragments or review.skipped else "nothing_added"
    )


def _from_file(options: Namespace, root: Path, screen: Screen) -> Change:
    if options.diff is not None:
        return texts.from_diff(output.read_input(options.diff), root, screen)
    prefix = Repository(root).ask("config", "core.commentChar")
    return texts.from_commit_message(
        output.read_input(options.commit_msg), prefix if prefix and prefix != "auto" else "#"
    )
