"""Work out from a workflow's event what there is to check."""

import re
from dataclasses import replace
from typing import Any

from tactful.core.errors import InputError
from tactful.platforms.github.api import GitHubApi
from tactful.platforms.github.forum import GitHubForum
from tactful.platforms.github.source import PullSource, RangeSource
from tactful.platforms.github.status import Check
from tactful.platforms.interface import Target
from tactful.platforms.local.git import Repository

_QUEUED_PULL = re.compile(r"/pr-(\d+)-[0-9a-f]+$")


def target(
    api: GitHubApi,
    repository: str,
    server: str,
    checkout: Repository | None,
    name: str,
    event: dict[str, Any],
) -> Target | str:
    """What to check, or a sentence on why there is nothing."""
    default_branch = event.get("repository", {}).get("default_branch", "")

    def pull(number: int, check: Check) -> Target:
        source = PullSource(
            api, repository, server, checkout, number, default_branch=default_branch
        )
        return Target(source, GitHubForum(api, repository, number), check.set)

    def commits(base: str, head: str, check: Check) -> Target:
        source = RangeSource(
            api, repository, server, checkout, base, head, default_branch=default_branch
        )
        return Target(source, None, check.set)

    check = Check(api, repository)
    match name, event:
        case _, {"pull_request": {"state": "closed"}} | {"issue": {"state": "closed"}}:
            return "The pull request or issue is closed."
        case _, {"pull_request": {"number": number}} | {
            "issue": {"number": number, "pull_request": _}
        }:
            return pull(number, check)
        case "issue_comment", _:
            return "The comment is not on a pull request."
        case ("workflow_run", {"workflow_run": run}) | ("check_run", {"check_run": run}):
            number = _pull_of_run(api, repository, run)
            return (
                pull(number, check)
                if number
                else "No open pull request has that run's commit at its head."
            )
        case "merge_group", {"merge_group": group}:
            # Judged as its pull request, so that what was overruled there stays overruled.
            if queued := _QUEUED_PULL.search(group["head_ref"]):
                return replace(
                    pull(int(queued[1]), replace(check, commit=group["head_sha"])),
                    may_comment=False,
                )
            return commits(group["base_sha"], group["head_sha"], check)
        case "push", {"before": before, "after": after}:
            if not after.strip("0"):
                return "The push deletes a branch or tag."
            rebased = event.get("forced") and event.get("ref") != f"refs/heads/{default_branch}"
            # A push holds only part of a pull request, so its verdict must not replace that one's.
            base = before if before.strip("0") and not rebased else default_branch
            return commits(base, after, replace(check, name="Tactful (push)"))
    raise InputError(
        f"A `{name}` event names no change to check",
        "Run Tactful on pull_request, pull_request_target, a comment or review event, "
        "workflow_run, merge_group or push.",
    )


def _pull_of_run(api: GitHubApi, repository: str, run: dict[str, Any]) -> int | None:
    """A run from a fork lists no pull requests, and nothing that it made is trusted."""
    head_repository = (run.get("head_repository") or {}).get("full_name", repository)
    for pull in api.pages(
        f"/repos/{repository}/pulls", state="open", sort="updated", direction="desc"
    ):
        source = (pull["head"]["repo"] or {}).get("full_name")
        # A run for a review names the target as its head repository.
        if pull["head"]["sha"] == run["head_sha"] and head_repository in (source, repository):
            return int(pull["number"])
    return None
