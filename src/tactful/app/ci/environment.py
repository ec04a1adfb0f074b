"""From a job's variables to a change to check. Each platform's client is imported only on it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tactful.core.errors import InputError
from tactful.platforms.http import Endpoint
from tactful.platforms.interface import Request, Target
from tactful.platforms.local.git import Repository

if TYPE_CHECKING:
    from tactful.platforms.github.api import GitHubApi
    from tactful.platforms.gitlab.api import GitLabApi

Variables = Mapping[str, str]

_GITHUB_TOKENS = ("TACTFUL_TOKEN", "INPUT_GITHUB_TOKEN", "GITHUB_TOKEN")
_GITLAB_TOKENS = ("TACTFUL_TOKEN", "GITLAB_TOKEN")
# The job's user often does not own its checkout.
_GIT_SETTINGS = ("safe.directory=*",)
_JOB_CREDENTIALS = '!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'


def is_github(variables: Variables) -> bool:
    return bool(
        variables.get("GITHUB_ACTIONS") or variables.get("GITHUB_EVENT_PATH")
    ) and not is_gitlab(variables)


def is_gitlab(variables: Variables) -> bool:
    return bool(variables.get("GITLAB_CI"))


def github_api(variables: Variables, url: str | None = None) -> "GitHubApi":
    from tactful.platforms.github.api import GitHubApi

    token = _first(variables, *_GITHUB_TOKENS)
    if not token:
        raise InputError(
            "There is no GitHub token", "Set the action's `github_token` input, or GITHUB_TOKEN."
        )
    return GitHubApi(
        endpoint(
            variables, url or variables.get("GITHUB_API_URL") or "https://api.github.com", token
        )
    )


def github_target(variables: Variables) -> Target | str:
    from tactful.platforms.github import events

    api = github_api(variables)
    path = Path(_required(variables, "GITHUB_EVENT_PATH"))
    try:
        event = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot read the event in {path}: {error}", "Check GITHUB_EVENT_PATH."
        ) from error
    server = variables.get("GITHUB_SERVER_URL") or "https://github.com"
    repository, name = (
        _required(variables, "GITHUB_REPOSITORY"),
        _required(variables, "GITHUB_EVENT_NAME"),
    )
    return events.target(api, repository, server, _checkout(_GIT_SETTINGS), name, event)


def gitlab_api(variables: Variables, url: str | None = None) -> "GitLabApi":
    from tactful.platforms.gitlab.api import GitLabApi

    token = _first(variables, *_GITLAB_TOKENS)
    if not token:
        raise InputError(
            "There is no GitLab token, and no checkout to read instead",
            "Set TACTFUL_TOKEN to a token with the `api` scope.",
        )
    url = url or _first(variables, "CI_API_V4_URL", "CI_SERVER_URL") or "https://gitlab.com"
    return GitLabApi(endpoint(variables, url, token))


def gitlab_target(variables: Variables) -> Target:
    from tactful.platforms.gitlab.forum import GitLabForum
    from tactful.platforms.gitlab.source import MergeSource

    helper = f"credential.{variables.get('CI_SERVER_URL') or 'https://gitlab.com'}.helper={_JOB_CREDENTIALS}"
    trust = [f"http.sslCAInfo={file}" for file in [_ca_file(variables)] if file]
    checkout = _checkout((*_GIT_SETTINGS, helper, *trust))
    iid = variables.get("CI_MERGE_REQUEST_IID")
    if checkout and not (iid and _first(variables, *_GITLAB_TOKENS)):
        return _gitlab_checkout(variables, checkout)
    api = gitlab_api(variables)
    project = variables.get("CI_MERGE_REQUEST_PROJECT_ID") or _required(variables, "CI_PROJECT_ID")
    source = MergeSource(api, project, int(_required(variables, "CI_MERGE_REQUEST_IID")), checkout)
    return Target(source, GitLabForum(source))


def _gitlab_checkout(variables: Variables, checkout: Repository) -> Target:
    from tactful.platforms.gitlab.checkout import CheckoutSource

    def merge(name: str) -> str:
        return variables.get(f"CI_MERGE_REQUEST_{name}", "")

    default_branch = _required(variables, "CI_DEFAULT_BRANCH")
    on_default_branch = variables.get("CI_COMMIT_BRANCH") == default_branch
    before = variables.get("CI_COMMIT_BEFORE_SHA", "") if on_default_branch else ""
    project_url = variables.get("CI_PROJECT_URL", "")
    in_fork = merge("PROJECT_ID") not in ("", variables.get("CI_PROJECT_ID"))
    request = Request(
        # In a merged-results pipeline, CI_COMMIT_SHA is a temporary merge.
        head=merge("SOURCE_BRANCH_SHA") or _required(variables, "CI_COMMIT_SHA"),
        base=merge("DIFF_BASE_SHA") or (before if before.strip("0") else ""),
        title=merge("TITLE"),
        description=merge("DESCRIPTION"),
        labels=frozenset(merge("LABELS").split(",")),
    )
    remote = f"{merge('PROJECT_URL')}.git" if in_fork else "origin"
    is_cut = merge("DESCRIPTION_IS_TRUNCATED") == "true"
    return Target(CheckoutSource(checkout, request, project_url, remote, default_branch, is_cut))


def endpoint(variables: Variables, url: str, token: str) -> Endpoint:
    ca_file = _ca_file(variables)
    timeout = variables.get("TACTFUL_TIMEOUT") or "30"
    if ca_file and not Path(ca_file).is_file():
        raise InputError(
            "The CA file does not exist", "Set TACTFUL_CA_FILE to the path of a PEM file."
        )
    if not (timeout.isdecimal() and int(timeout)):
        raise InputError(
            f"TACTFUL_TIMEOUT cannot be {timeout!r}", "Give a whole number of seconds."
        )
    if not url.startswith(("https://", "http://")):
        raise InputError(f"{url!r} is not the address of an API", "It must start with https://.")
    if not (token.isascii() and token.isprintable()):
        raise InputError("The token holds a character that no token has", "Copy it again.")
    return Endpoint(url.rstrip("/"), token, ca_file, int(timeout))


def _ca_file(variables: Variables) -> str | None:
    return _first(variables, "TACTFUL_CA_FILE", "CI_SERVER_TLS_CA_FILE") or None


def _checkout(settings: tuple[str, ...]) -> Repository | None:
    return Repository(Path.cwd(), settings) if Path(".git").exists() else None


def _first(variables: Variables, *names: str) -> str:
    return next((value for name in names if (value := variables.get(name, "").strip())), "")


def _required(variables: Variables, name: str) -> str:
    if value := variables.get(name):
        return value
    raise InputError(f"{name} is not set", "Run this in the job of a pull or merge request.")
