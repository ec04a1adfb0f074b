"""A GitHub App's webhooks."""

import hmac
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from github import Auth
from jwt import PyJWTError

from tactful.app.service.hooks import Delivery
from tactful.core.errors import InputError
from tactful.platforms.github import events
from tactful.platforms.github.api import GitHubApi
from tactful.platforms.http import Endpoint
from tactful.platforms.interface import MARKER, Target

_COMMENTS = {"created", "edited", "deleted"}
_ACTIONS = {
    "pull_request": {"opened", "reopened", "synchronize", "edited", "labeled", "unlabeled"},
    "issue_comment": _COMMENTS,
    "pull_request_review_comment": _COMMENTS,
    "pull_request_review": {"submitted", "edited"},
    "merge_group": {"checks_requested"},
    "check_run": {"rerequested"},
}
_REPOSITORY = re.compile(r"[\w-]+/(?!\.\.?$)[\w.-]+", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


class GitHubHooks:
    def __init__(self, secret: str, endpoint: Endpoint, app_id: str, private_key: str) -> None:
        self._secret, self._endpoint = secret.encode(), endpoint
        self._app = Auth.AppAuth(app_id, private_key.replace("\\n", "\n"))
        try:
            self._app.create_jwt()
        except (PyJWTError, ValueError, TypeError) as error:
            raise InputError(
                "TACTFUL_GITHUB_PRIVATE_KEY is not an RSA private key",
                "Give it the content of the App's .pem file.",
            ) from error

    def is_genuine(self, headers: Mapping[str, str], body: bytes) -> bool:
        expected = f"sha256={hmac.new(self._secret, body, 'sha256').hexdigest()}"
        return hmac.compare_digest(
            headers.get("x-hub-signature-256", "").encode(), expected.encode()
        )

    def delivery(self, headers: Mapping[str, str], event: Any) -> Delivery | None:
        name = headers.get("x-github-event", "")
        match event:
            case {"comment": {"body": str(body)}, "sender": {"type": "Bot"}} | {
                "review": {"body": str(body)},
                "sender": {"type": "Bot"},
            } if body.startswith(MARKER) and event.get("action") != "deleted":
                return None
            case {
                "action": str(action),
                "repository": {"full_name": str(repository)},
                "installation": {"id": int(installation)},
            } if action in _ACTIONS.get(name, ()) and _REPOSITORY.fullmatch(repository):
                if change := _change(event):
                    target = partial(self._target, installation, repository, name, event)
                    return Delivery(f"{repository}{change}", target)
        return None

    def _target(self, installation: int, repository: str, name: str, event: Any) -> Target | str:
        """With a token for this one repository."""
        app = GitHubApi(replace(self._endpoint, token=self._app.create_jwt()))
        scope = {"repositories": [repository.partition("/")[2]]}
        grant = app.write("POST", f"/app/installations/{installation}/access_tokens", scope)
        api = GitHubApi(replace(self._endpoint, token=grant["token"]))
        server = self._endpoint.url.removesuffix("/api/v3").replace("://api.", "://", 1)
        return events.target(api, repository, server, None, name, event)


def _change(event: Any) -> str | None:
    match event:
        case {"pull_request": {"number": int(number)}} | {
            "issue": {"number": int(number), "pull_request": _}
        }:
            return f"#{number}"
        case {"merge_group": {"head_sha": str(commit)}} | {"check_run": {"head_sha": str(commit)}}:
            return f"@{commit}" if _COMMIT.fullmatch(commit) else None
    return None
