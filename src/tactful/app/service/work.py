"""What the API's requests ask for. Nothing here reads a file that a request names."""

import json
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from tactful import __version__
from tactful.app import policies, process, results, wiring
from tactful.app.policies import FoundPolicy
from tactful.app.service import messages
from tactful.app.service.settings import Settings
from tactful.core.change import Fragment, Message
from tactful.core.errors import AdapterError, InputError
from tactful.core.findings import Detection
from tactful.core.ports import Models
from tactful.inference.adapter import Adapter
from tactful.pipeline import MAX_REWRITES, Pipeline
from tactful.platforms.local import texts
from tactful.report import machine
from tactful.report.phrases import Phrases

Answer = dict[str, Any]
_WARM_UP = ["the old pool is closed twice", "连接池今天早上又满了"]


def warm_up(settings: Settings) -> None:
    """Load every model, so that a fault shows at the start and no request pays for it."""
    for adapter in [None, *settings.adapters.values()]:
        wiring.models(adapter).detector.detect([Fragment(_WARM_UP[0], "comment")])
    process.start_parser()
    models = wiring.local_models()
    for text in _WARM_UP:
        models.rewriter().rewrite(
            Fragment(text, "comment"), Detection(1, ((3, 6),), "profanity", 1)
        )


def check(settings: Settings, body: messages.Check) -> Answer:
    pipeline = _pipeline(settings, body)
    change = texts.from_diff(body.diff.encode(errors="replace"), None, pipeline.screen)
    return machine.as_json(pipeline.review(change), Phrases(pipeline.rules.policy.report.language))


def check_texts(settings: Settings, body: messages.Texts) -> Answer:
    given = (
        Message("comment", item) if isinstance(item, str) else Message(item.kind, item.text)
        for item in body.texts
    )
    fragments = list(map(results.fragment_of, given))
    return {"results": results.of_texts(_pipeline(settings, body), fragments, MAX_REWRITES)}


def model(settings: Settings) -> Answer:
    return {
        "version": __version__,
        "thresholds": asdict(wiring.models().detector.thresholds),
        "adapters": {name: adapter.digest for name, adapter in settings.adapters.items()},
    }


def readings(settings: Settings, body: messages.Readings) -> Answer:
    detector = _models(settings, body.adapter).detector
    found = detector.detect(list(map(_fragment, body.texts)), tuple(body.allow), body.least)
    return {"readings": [list(map(vars, part)) for part in found]}


def rewrite(settings: Settings, body: messages.Rewrite) -> Answer:
    edges = [0, *(at for span in body.spans for at in span), len(body.text)]
    if any(a > b for a, b in pairwise(edges)) or not all(
        body.text[a:b].strip() for a, b in body.spans
    ):
        raise InputError("`spans` must mark words of the text, in order", "Send a reading's spans.")
    detection = Detection(1, tuple(body.spans), "insult", 1, body.intent)
    rewriter = _models(settings, body.adapter).rewriter()
    return {
        "rewrite": rewriter.rewrite(_fragment(body), detection, body.protect, tuple(body.allow))
    }


def _fragment(item: messages.Text) -> Fragment:
    return Fragment(item.text.encode(errors="replace").decode(), item.kind)


def _pipeline(settings: Settings, body: messages.Choices) -> Pipeline:
    found = settings.policy
    if body.policy is not None:
        text = (
            body.policy
            if isinstance(body.policy, str)
            else json.dumps(body.policy, ensure_ascii=False)
        )
        found = FoundPolicy(policies.parse(text.encode(errors="replace"), "policy"))
    if body.adapter is not None:
        found = replace(found, policy=replace(found.policy, adapter=body.adapter))
    found = policies.with_adapters(
        found, lambda name: found.adapters.get(name) or _named(settings, name)
    )
    return wiring.pipeline(found, rewrite=body.rewrite)


def _named(settings: Settings, name: str) -> Adapter:
    if adapter := settings.adapters.get(PurePosixPath(name).name):
        return adapter
    raise AdapterError(
        f"This service has no adapter {name[:80]!r}",
        f"It has: {', '.join(settings.adapters) or 'none'}. Add it to the --adapters folder.",
    )


def _models(settings: Settings, digest: str | None) -> Models:
    adapter = next((item for item in settings.adapters.values() if item.digest == digest), None)
    if digest is not None and adapter is None:
        raise AdapterError("This service lacks that adapter", "Add it to the --adapters folder.")
    return wiring.models(adapter)
