"""Put the verdict on a commit: a check run, or else a commit status."""

from dataclasses import dataclass

from tactful.core.errors import ForbiddenError, NotFoundError
from tactful.platforms.github.api import GitHubApi
from tactful.platforms.interface import Progress

_RUNS = {
    "pass": {"status": "completed", "conclusion": "success"},
    "warn": {"status": "completed", "conclusion": "neutral"},
    "fail": {"status": "completed", "conclusion": "failure"},
    "pending": {"status": "queued"},
}
_STATES = {"pass": "success", "warn": "success", "fail": "failure", "pending": "pending"}
_MAX_DESCRIPTION = 140


@dataclass(frozen=True)
class Check:
    api: GitHubApi
    repository: str
    name: str = "Tactful"
    commit: str | None = None
    """The commit to mark, if not the one that was read."""

    def set(self, head: str, status: Progress, title: str, summary: str) -> bool:
        """False if the token may do neither."""
        commit = self.commit or head
        run = {
            "name": self.name,
            "head_sha": commit,
            **_RUNS[status],
            "output": {"title": title, "summary": summary},
        }
        plain = {
            "context": self.name,
            "state": _STATES[status],
            "description": title[:_MAX_DESCRIPTION],
        }
        for path, body in [("check-runs", run), (f"statuses/{commit}", plain)]:
            try:
                self.api.write("POST", f"/repos/{self.repository}/{path}", body)
            except (ForbiddenError, NotFoundError):
                continue
            return True
        return False
