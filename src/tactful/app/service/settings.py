"""The service's options and variables, checked before it starts."""

import ipaddress
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tactful.app import policies
from tactful.app.ci import environment
from tactful.app.policies import FoundPolicy
from tactful.app.service.github import GitHubHooks
from tactful.app.service.gitlab import GitLabHooks
from tactful.app.service.hooks import Hooks
from tactful.core.errors import InputError
from tactful.inference.adapter import Adapter


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    token: str = field(repr=False)
    policy: FoundPolicy
    """For a request that brings none."""
    adapters: Mapping[str, Adapter]
    """By the name of each one's folder."""
    queue: int
    max_body: int
    grace: int
    hooks: Mapping[str, Hooks]
    """By platform, for those whose webhook secret is set."""


def read(options: Namespace, variables: Mapping[str, str]) -> Settings:
    token = variables.get("TACTFUL_API_TOKEN", "").strip()
    if not token and not _is_loopback(options.host):
        raise InputError(
            f"Other machines can reach {options.host}, and TACTFUL_API_TOKEN is not set",
            "Set it to a long random string, or leave --host out.",
        )
    policy = policies.find(lambda _: None, None, options.adapter)
    if options.policy:
        policy = policies.local(Path.cwd(), options.policy, options.adapter)
    catalogue = policies.catalogue(options.adapters) if options.adapters else []
    adapters = [*policy.adapters.values(), *map(policies.adapter_on_disk, catalogue)]
    by_name: dict[str, Adapter] = {}
    for adapter in adapters:
        if (other := by_name.setdefault(Path(adapter.name).name, adapter)).digest != adapter.digest:
            raise InputError(
                f"The adapters in {other.name} and {adapter.name} have the same name",
                "Rename one of the folders.",
            )
    return Settings(
        options.host,
        options.port,
        token,
        policy,
        by_name,
        options.queue,
        options.max_body * 1_000_000,
        options.grace,
        _hooks(variables),
    )


def _hooks(variables: Mapping[str, str]) -> dict[str, Hooks]:
    def given(name: str) -> str:
        return variables.get(f"TACTFUL_{name}", "").strip()

    def required(name: str) -> str:
        if not given(name):
            raise InputError(f"The bot needs TACTFUL_{name}", "See docs/service.md.")
        return given(name)

    hooks: dict[str, Hooks] = {}
    if secret := given("GITHUB_WEBHOOK_SECRET"):
        url = given("GITHUB_API_URL") or "https://api.github.com"
        app, key = required("GITHUB_APP_ID"), required("GITHUB_PRIVATE_KEY")
        hooks["github"] = GitHubHooks(secret, environment.endpoint(variables, url, ""), app, key)
    if secret := given("GITLAB_WEBHOOK_SECRET"):
        url, token = given("GITLAB_URL") or "https://gitlab.com", required("GITLAB_TOKEN")
        hooks["gitlab"] = GitLabHooks(secret, environment.endpoint(variables, url, token))
    return hooks


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
