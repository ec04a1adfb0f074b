"""Review a change and publish the result, again if the change moves meanwhile."""

import posixpath
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tactful.app import output, policies, wiring
from tactful.app.ci import planning
from tactful.app.policies import FoundPolicy
from tactful.core.errors import (
    AdapterError,
    ForbiddenError,
    PlatformError,
    PolicyError,
    TactfulError,
    UnavailableError,
)
from tactful.core.findings import Review
from tactful.pipeline import Overrulings, Pipeline
from tactful.platforms import conversation, ledger, publishing
from tactful.platforms.interface import Comment, Request, Target
from tactful.policy.model import POLICY_FILES
from tactful.report import markdown
from tactful.report.escaping import code
from tactful.report.phrases import Phrases

_MAX_ROUNDS = 4
_NO_COMMENTS = (
    "This token cannot comment. For comments, give it write access to pull or merge requests; "
    "for forks on GitHub, add the `workflow_run` relay from Tactful's docs/github.md."
)


@dataclass
class Outcome:
    review: Review
    found: FoundPolicy
    phrases: Phrases
    report: str
    commented: bool = False
    remarks: list[str] = field(default_factory=list)
    """For the job's log and summary."""
    failure: PlatformError | None = None
    """Why the review could not be published in full."""


def check(
    target: Target,
    policy_name: str | None = None,
    adapter: str | None = None,
    *,
    rewrite: bool = True,
    endpoint: str | None = None,
) -> Outcome:
    """If the run cannot finish, it tries to say so on the commit, where an older pass may stand."""
    request = target.source.request()
    try:
        found = _trusted_policy(target, policy_name, adapter)
        pipeline = replace(
            wiring.pipeline(found, rewrite=rewrite, endpoint=endpoint),
            edits=planning.MAX_LINE_COMMENTS,
        )
        return _until_at_rest(target, request, found, pipeline)
    except Exception as error:
        cause = str(error) if isinstance(error, TactfulError) else type(error).__name__
        if target.set_status:
            with suppress(PlatformError):
                target.set_status(request.head, "fail", "Could not run", code(cause[:600]))
        raise


def _trusted_policy(target: Target, name: str | None, adapter: str | None) -> FoundPolicy:
    """Only a file outside the workspace is read from disk: the workspace is the author's."""

    def read(name: str) -> bytes | None:
        path = Path(posixpath.normpath(name))
        if path.is_absolute() and not path.is_relative_to(Path.cwd()):
            return policies.on_disk(Path.cwd())(name)
        return target.source.trusted_file(in_repository(name))

    def in_repository(name: str) -> str:
        return posixpath.normpath(name).removeprefix(f"{Path.cwd()}/")

    return policies.find(read, name and in_repository(name), adapter, read)


def _until_at_rest(
    target: Target, request: Request, found: FoundPolicy, pipeline: Pipeline
) -> Outcome:
    """An overtaken run must not have the last word, so it starts over if the change moves."""
    comments = target.forum.comments() if target.forum else []
    for rounds_left in reversed(range(_MAX_ROUNDS)):
        review = _review(target, request, comments, pipeline)
        if (latest := target.source.request()) == request:
            outcome, later = _publish(target, request, comments, review, found)
            if outcome.failure:
                return outcome
            latest = target.source.request()
            # A lively conversation alone must not keep a verdict from standing.
            if latest == request and (not rounds_left or _by_others(later) == _by_others(comments)):
                return outcome
            comments = later
        request = latest
    raise UnavailableError("The change kept moving while it was read", "Run the job again.")


def _by_others(comments: list[Comment]) -> list[Comment]:
    return [comment for comment in comments if not comment.ours]


def _review(
    target: Target, request: Request, comments: list[Comment], pipeline: Pipeline
) -> Review:
    change = target.source.change(request, pipeline.screen)
    label = pipeline.rules.policy.override_label.casefold()
    overrulings = Overrulings(
        label=any(label == given.casefold() for given in request.labels),
        dismissed=conversation.dismissed(comments, partial(_may_dismiss, target)),
    )
    messages = [*change.messages, *conversation.messages(comments, request)]
    earlier = {entry.fingerprint for entry in _earlier(comments)}
    return pipeline.review(replace(change, messages=messages), overrulings, earlier)


def _may_dismiss(target: Target, author: str) -> bool:
    try:
        return target.forum is not None and target.forum.can_write(author)
    except ForbiddenError:
        output.log(f"A dismissal by {author} is not counted: this token cannot see their access.")
        return False


def _earlier(comments: list[Comment]) -> list[ledger.Entry]:
    reports = conversation.reports(comments)
    return ledger.decode(reports[0].body) if reports else []


def _publish(
    target: Target, request: Request, comments: list[Comment], review: Review, found: FoundPolicy
) -> tuple[Outcome, list[Comment]]:
    options, forum = found.policy.report, target.forum
    entries = ledger.advance(_earlier(comments), review)
    phrases = Phrases(options.language)
    review, notices = _with_policy_edit(target, request, review, found, phrases)
    page = markdown.Page(
        phrases,
        found.template,
        link=partial(target.source.link, request),
        label=found.policy.override_label if forum or request.title else None,
        can_dismiss=forum is not None,
        fixed=sum(entry.state == "fixed" for entry in entries),
        notices=notices,
    )
    outcome = Outcome(
        review, found, phrases, markdown.render(review, page), remarks=list(page.notices)
    )
    try:
        summary = phrases.summary(review) if options.comment == "never" else outcome.report
        title = phrases.verdict(review, page.fixed)
        if target.set_status and not target.set_status(request.head, review.status, title, summary):
            outcome.remarks.append(
                "This token cannot set a status, so the job's own result stands for it."
            )
    except PlatformError as error:
        outcome.failure = error
    if forum and target.may_comment:
        plan = planning.plan(review, outcome.report, entries, page, options, forum)
        try:
            comments, outcome.commented = publishing.publish(forum, request, plan, comments), True
        except ForbiddenError:
            outcome.remarks.append(_NO_COMMENTS)
        except PlatformError as error:
            outcome.failure = error
    return outcome, comments


def _with_policy_edit(
    target: Target, request: Request, review: Review, found: FoundPolicy, phrases: Phrases
) -> tuple[Review, list[str]]:
    """A policy that the change edits is validated and reported, never applied. A bad one warns."""
    if not any(item.path in (*POLICY_FILES, *found.files) for item in review.skipped):
        return review, []
    name = found.name if found.name not in POLICY_FILES else None
    try:
        proposed = policies.find(partial(target.source.proposed_file, request), name)
        for adapter in proposed.adapters.values():
            wiring.fitted(adapter)
    except (PolicyError, AdapterError) as error:
        notice = f"{phrases.say('policy_invalid')} {code(str(error)[:600])}"
        return replace(review, status="fail" if review.status == "fail" else "warn"), [notice]
    return review, [phrases.say("policy_changed")]
