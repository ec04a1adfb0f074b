"""The policy as JSON, and its JSON Schema for editors."""

from typing import Any

from pydantic import TypeAdapter

from tactful.policy.model import Policy

_ADAPTER = TypeAdapter(Policy)


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_ADAPTER.json_schema()}


def dump(policy: Policy) -> dict[str, Any]:
    return dict(_ADAPTER.dump_python(policy, mode="json"))
