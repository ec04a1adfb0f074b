"""Requests to GitHub."""

from collections.abc import Mapping
from typing import Any

from github import Auth, Github

from tactful.platforms.http import Api, Endpoint, Response


class _Bearer(Auth.Token):
    """An App's own token is accepted only under this scheme, and every other token is too."""

    @property
    def token_type(self) -> str:
        return "Bearer"


class GitHubApi(Api):
    name = "GitHub"
    permissions = "Give the job `contents: read`, `pull-requests: write` and `checks: write`."

    def __init__(self, endpoint: Endpoint) -> None:
        # PyGithub's retries can post a comment twice, and its pacing sleeps on reads.
        self._requester = Github(
            auth=_Bearer(endpoint.token),
            base_url=endpoint.url,
            timeout=endpoint.timeout,
            verify=endpoint.ca_file or True,
            user_agent="Tactful",
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        super().__init__(endpoint, self._requester.graphql_url)

    def _send(self, method: str, path: str, query: Mapping[str, Any], body: Any) -> Response:
        status, headers, text = self._requester.requestJson(method, path, dict(query), input=body)
        return Response(status, headers, text.encode())
