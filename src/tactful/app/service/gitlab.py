"""A GitLab project's or group's webhooks."""

import base64
import hmac
from collections.abc import Mapping
from functools import partial
from typing import Any

from tactful.app.service.hooks import Delivery
from tactful.core.errors import InputError
from tactful.platforms.gitlab.api import GitLabApi
from tactful.platforms.gitlab.forum import GitLabForum
from tactful.platforms.gitlab.source import MergeSource
from tactful.platforms.gitlab.status import set_status
from tactful.platforms.http import Endpoint
from tactful.platforms.interface import Target

_SIGNING = "whsec_"


class GitLabHooks:
    """The secret is a signing token, or else the plain secret token that every version has."""

    def __init__(self, secret: str, endpoint: Endpoint) -> None:
        self._secret, self._endpoint = secret, endpoint
        try:
            self._key = (
                base64.b64decode(secret[len(_SIGNING) :]) if secret.startswith(_SIGNING) else b""
            )
        except ValueError as error:
            raise InputError(
                "TACTFUL_GITLAB_WEBHOOK_SECRET is not a whole signing token", "Copy it again."
            ) from error

    def is_genuine(self, headers: Mapping[str, str], body: bytes) -> bool:
        given, expected = [headers.get("x-gitlab-token", "")], self._secret.encode()
        if self._key:
            signed = f"{headers.get('webhook-id')}.{headers.get('webhook-timestamp')}.".encode()
            given = headers.get("webhook-signature", "").split()
            expected = b"v1," + base64.b64encode(hmac.digest(self._key, signed + body, "sha256"))
        return any(hmac.compare_digest(value.encode(), expected) for value in given)

    def delivery(self, headers: Mapping[str, str], event: Any) -> Delivery | None:
        match event:
            # A new pipeline takes the place of the one that has our status, so it needs it too.
            case (
                {"object_kind": "merge_request", "object_attributes": merge}
                | {"object_kind": "note", "merge_request": merge}
                | {
                    "object_kind": "pipeline",
                    "object_attributes": {"status": "pending"},
                    "merge_request": merge,
                }
            ):
                match merge:
                    case {"iid": int(iid), "target_project_id": int(project), "state": "opened"}:
                        return Delivery(f"{project}!{iid}", partial(self._target, project, iid))
        return None

    def _target(self, project: int, iid: int) -> Target:
        source = MergeSource(GitLabApi(self._endpoint), str(project), iid, None)
        return Target(source, GitLabForum(source), partial(set_status, source))
