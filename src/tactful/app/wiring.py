"""Join the models, or a service that has them, and a policy into a pipeline."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tactful.app import output
from tactful.app.policies import FoundPolicy
from tactful.core.assets import MODELS
from tactful.core.ports import Models
from tactful.detect.detector import ModelDetector
from tactful.inference import lora
from tactful.inference.adapter import Adapter
from tactful.inference.chat import Chat
from tactful.inference.folder import ModelFolder
from tactful.pipeline import Pipeline
from tactful.policy.rules import Rules
from tactful.rewrite.remote import Remote
from tactful.rewrite.rewriter import ModelRewriter, Sanitizers


def pipeline(
    found: FoundPolicy,
    root: Path | None = None,
    *,
    rewrite: bool = True,
    endpoint: str | None = None,
) -> Pipeline:
    """`root` is the folder from which a local change's paths are named."""
    every = {
        name: models(adapter, endpoint) for name, adapter in [(None, None), *found.adapters.items()]
    }
    own_files = [name.removeprefix(f"{root}/") for name in found.files]
    rules = Rules(found.policy, every[None].detector.thresholds, own_files)
    return Pipeline(every, rules, rewrites=rewrite)


def models(adapter: Adapter | None = None, endpoint: str | None = None) -> Models:
    if endpoint:
        from tactful.app.ci import environment
        from tactful.app.service.client import Service

        token = os.environ.get("TACTFUL_API_TOKEN", "").strip()
        service = Service(environment.endpoint(os.environ, endpoint, token), adapter)
        return Models(service, service)
    # The endpoint is the operator's to set, so it is not a key of the policy.
    url, model, key = (os.environ.get(f"TACTFUL_REWRITE_{n}", "") for n in ("URL", "MODEL", "KEY"))
    return local_models(adapter, _remote(url, model, key))


def local_models(adapter: Adapter | None = None, remote: Remote | None = None) -> Models:
    detector, sanitizers = _loaded(folder())
    if adapter:
        detector = detector.adapted([adapter])
    return Models(detector, ModelRewriter(sanitizers, detector, remote))


def check_fit(adapters: Iterable[Adapter]) -> None:
    """Refuses an adapter that is not for these models, without loading them."""
    for adapter in adapters:
        lora.combined(ModelFolder(folder() / "detector"), [adapter])


def folder() -> Path:
    return Path(os.environ.get("TACTFUL_MODELS") or MODELS)


@cache
def _loaded(folder: Path) -> tuple[ModelDetector, Sanitizers]:
    return ModelDetector(folder / "detector"), Sanitizers(folder / "rewriter")


@cache
def _remote(url: str, model: str, key: str) -> Remote | None:
    return Remote(Chat(url.strip(), model.strip(), key.strip()), output.log) if url else None
