"""Run the encoder, with adapters or without, on the probes that ship with it."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactful.core.change import Fragment, Kind
from tactful.core.text import HAN
from tactful.detect.detector import ModelDetector
from tactful.detect.preparation import passages
from tactful.inference import lora
from tactful.inference.adapter import Adapter
from tactful.inference.classifier import Classifier
from tactful.inference.folder import ModelFolder

PROBES, ANSWERS = "probes.jsonl", "probes.npz"
ORDINARY, HARMLESS = "ordinary", "harmless"
"""The two groups of clean probes: plain code, and text that only looks rude."""
_WORD = re.compile(rf"[a-z]{{3,}}|[{HAN}]{{2}}")


@dataclass(frozen=True)
class Probe:
    text: str
    kind: Kind
    lang: str
    group: str
    """A category, `ordinary` or `harmless`."""


@dataclass(frozen=True)
class Answers:
    logits: NDArray[Any]
    """The calibrated log-odds of each probe, as a check would get them from the two stages."""
    warns: NDArray[Any]
    """Whether each is sure and severe enough for more than a note."""
    states: NDArray[Any]
    """The vector that the encoder's heads read, for each probe."""
    words: dict[str, float]
    """For each word in two probes or more, the mean log-odds that it is marked."""


def probes(folder: ModelFolder) -> list[Probe]:
    return [Probe(**json.loads(line)) for line in folder.read(PROBES).splitlines()]


def answers(folder: ModelFolder, suite: Sequence[Probe], adapters: Sequence[Adapter]) -> Answers:
    """Each probe is one passage, which fits one window."""
    adapted = lora.combined(folder, adapters)
    classifier, tokenizer = Classifier(folder, adapted), folder.tokenizer()

    def ask(probe: Probe) -> tuple[NDArray[Any], dict[str, float]]:
        (passage,) = passages(probe.text, probe.kind)
        window = tokenizer.encode(passage.text)
        span, state = classifier.outputs(("span", "state"), window, passage.context)
        characters = np.full(len(passage.text), span.min())
        for (start, end), logit in zip(window.offsets, span, strict=True):
            characters[start:end] = logit
        words = _WORD.finditer(passage.text.lower())
        marks = {word[0]: float(characters[word.start() : word.end()].max()) for word in words}
        return state, marks

    with ThreadPoolExecutor(2) as pool:
        states, marks = zip(*pool.map(ask, suite), strict=True)
    uses = defaultdict(list)
    for word, logit in (item for found in marks for item in found.items()):
        uses[word].append(logit)
    words = {word: float(np.mean(found)) for word, found in sorted(uses.items()) if len(found) > 1}
    detector = ModelDetector(folder, adapted)
    fragments = [Fragment(probe.text, probe.kind) for probe in suite]
    readings = [found for (found,) in detector.detect(fragments, (), detector.thresholds.note)]
    scores = np.clip([reading.score for reading in readings], 1e-6, 1 - 1e-6)
    warns = (scores >= detector.thresholds.warn) & [reading.severity > 1 for reading in readings]
    return Answers(np.log(scores / (1 - scores)), warns, np.array(states), words)
