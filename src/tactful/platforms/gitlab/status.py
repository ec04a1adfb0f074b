"""Put the verdict on a merge request's commit, where no job's exit code stands for it."""

from contextlib import suppress
from typing import Any

from tactful.core.errors import ForbiddenError, NotFoundError, RejectedError
from tactful.platforms.gitlab.source import MergeSource
from tactful.platforms.interface import Progress

_STATES = {"pass": "success", "warn": "success", "fail": "failed", "pending": "pending"}
_MAX_DESCRIPTION = 255


def set_status(source: MergeSource, head: str, status: Progress, title: str, _: str) -> bool:
    """It joins the request's own pipeline, since a new one would take that one's place."""
    merge = source.api.get(source.address)
    body = {"name": "Tactful", "state": _STATES[status], "description": title[:_MAX_DESCRIPTION]}
    with suppress(ForbiddenError, NotFoundError, RejectedError):
        if (pipeline := merge.get("head_pipeline")) and _is_for(source, pipeline, head):
            project, commit = pipeline["project_id"], pipeline["sha"]
            body["pipeline_id"] = pipeline["id"]
        else:
            project, commit = merge["source_project_id"], head
            body["ref"] = merge["source_branch"]
        source.api.write("POST", f"/projects/{project}/statuses/{commit}", body)
        return True
    return False


def _is_for(source: MergeSource, pipeline: dict[str, Any], head: str) -> bool:
    """A merged-results pipeline runs on a temporary merge of the head, or of an earlier push."""
    if not pipeline["ref"].endswith("/merge"):
        return bool(pipeline["sha"] == head)
    address = f"/projects/{pipeline['project_id']}/repository/commits/{pipeline['sha']}"
    return head in source.api.get(address)["parent_ids"]
