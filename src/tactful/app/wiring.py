"""Join the models, or a service that has them, and a policy into a pipeline."""

import os
import threading
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tactful.app import output
from tactful.app.policies import FoundPolicy
from tactful.core.assets import MODELS
from tactful.core.ports import Detector, Models, Rewriter
from tactful.detect.detector import ModelDetector
from tactful.inference.adapter import Adapter
from tactful.inference.folder import ModelFolder
from tactful.pipeline import Pipeline
from tactful.policy.rules import Rules

if TYPE_CHECKING:
    from tactful.inference.lora import Lora
    from tactful.rewrite.remote import Remote
    from tactful.rewrite.rewriter import Sanitizers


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
        return Models(service, lambda: service)
    # The endpoint is the operator's to set, so it is not a key of the policy.
    url, model, key = (os.environ.get(f"TACTFUL_REWRITE_{n}", "") for n in ("URL", "MODEL", "KEY"))
    return local_models(adapter, _remote(url, model, key) if url else None)


def local_models(adapter: Adapter | None = None, remote: "Remote | None" = None) -> Models:
    detector = ModelDetector(detector_folder(), fitted(adapter) if adapter else None)
    return Models(detector, partial(_rewriter, folder() / "rewriter", detector, remote))


def fitted(adapter: Adapter) -> "Lora":
    """Refuses an adapter that is not for these models, without loading them."""
    from tactful.inference import lora

    return lora.combined(detector_folder(), [adapter])


def folder() -> Path:
    return Path(os.environ.get("TACTFUL_MODELS") or MODELS)


def detector_folder() -> ModelFolder:
    return _opened(folder() / "detector")


_opened = cache(ModelFolder)
_SHARING = threading.Lock()


def _rewriter(path: Path, detector: Detector, remote: "Remote | None") -> Rewriter:
    from tactful.rewrite.rewriter import ModelRewriter

    with _SHARING:  # Findings are reworded side by side, and must not each load the models.
        return ModelRewriter(_sanitizers(path), detector, remote)


@cache
def _sanitizers(path: Path) -> "Sanitizers":
    from tactful.rewrite.rewriter import Sanitizers

    return Sanitizers(path)


@cache
def _remote(url: str, model: str, key: str) -> "Remote":
    from tactful.inference.chat import Chat
    from tactful.rewrite.remote import Remote

    return Remote(Chat(url.strip(), model.strip(), key.strip()), output.log)
