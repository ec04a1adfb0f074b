"""The teacher: an ensemble that scores texts, and their characters, for the student to learn."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

from tactful.core.errors import InputError
from tactful.detect.preparation import passages
from tactful.inference.context import Context
from tactful_train import loop
from tactful_train.data.rows import Row, read_json_lines, read_rows, write_json_lines
from tactful_train.data.sources import Sources
from tactful_train.detector import training
from tactful_train.detector.examples import Lesson, Place, examples
from tactful_train.loop import MASKED
from tactful_train.recipe import Recipe, Student

LESSONS = "lessons.jsonl"
_POOLS = ["dwhp-flagged", "sgid", "gitter", "dwhp-synthetic"]
_SHORT = 240
_DEV_STRIDE = 20
log = logging.getLogger(__name__)


def teach(sources: Sources, recipe: Recipe, number: int) -> None:
    """Train the members, weigh their votes on dev, and write the round's lessons."""
    folder, earlier = sources.round(number), sources.round(number - 1)
    if (folder / LESSONS).exists():
        log.info("%s is already written", folder / LESSONS)
        return
    members = []
    for index, spec in enumerate(recipe.teacher.encoders):
        members.append(folder / f"teacher-{index}")
        previous = earlier / members[-1].name
        training.train(sources, recipe, spec, members[-1], previous, training.Teaching())
    if recipe.teacher.earlier_students and (earlier / "student").exists():
        members.append(earlier / "student")
    if not members:
        raise InputError(
            "The teacher has no encoder",
            "Add one to `teacher.encoders`, or run `distil` without a teacher for the first round.",
        )

    source = [
        row for row in sources.judged_fragments("dev")[::_DEV_STRIDE] if len(row.text) < _SHORT
    ]
    dev = _places(sources.dev_rows() + source)
    unlabelled = _unlabelled(sources, recipe)
    labelled = sources.training_rows()
    # A student learns nothing from its own verdicts on the rows that it was trained on.
    rows = unlabelled + (labelled if recipe.teacher.encoders else [])
    votes = [_encoder_votes(member, [row for row, _ in dev.values()] + rows) for member in members]
    places = [place for place in votes[0] if all(place in other for other in votes)]
    features = np.column_stack(
        [[vote[place].toxic for place in places] for vote in votes]
        + [_ngram_votes(labelled, places)]
        + [[place.context == context for place in places] for context in Context]
    )
    logits = _weighed(features, places, {place: toxic for place, (_, toxic) in dev.items()})
    write_json_lines(folder / "unlabelled.jsonl", (row.record() for row in unlabelled))
    records = (
        {
            "text": place.text,
            "context": place.context,
            "toxic": round(float(logit), 2),
            "characters": np.mean([vote[place].characters for vote in votes], 0).round(1).tolist(),
        }
        for place, logit in zip(places, logits, strict=True)
        if place not in dev
    )
    write_json_lines(folder / LESSONS, records)


def teaching(folder: Path, student: Student) -> training.Teaching:
    """The round's lessons, without those that the teacher is unsure of."""
    if not (folder / LESSONS).exists():
        log.info("this round has no teacher, so the student learns from the labels alone")
        return training.Teaching()
    low, high = (float(np.log(chance / (1 - chance))) for chance in student.unsure)
    lessons = {
        Place(record["text"], Context(record["context"])): Lesson(
            record["toxic"], record["characters"]
        )
        for record in read_json_lines(folder / LESSONS)
        if not low < record["toxic"] < high
    }
    unlabelled = read_rows(folder / "unlabelled.jsonl")
    return training.Teaching(lessons, unlabelled, student.hard_weight, student.temperature)


def _places(rows: Sequence[Row]) -> dict[Place, tuple[Row, bool]]:
    return {
        Place(part.text, part.context): (row, bool(part.from_fragment(row.spans or [])))
        for row in rows
        if row.spans or row.toxic == 0
        for part in passages(row.text, row.kind)
    }


def _unlabelled(sources: Sources, recipe: Recipe) -> list[Row]:
    """Half conversation, and half source text that the first stage found suspect."""
    rng = random.Random(recipe.seed)
    threaded = sources.public("incivility") + sources.public("heated-prs")
    held_out = {row.group for row in threaded if row.key in sources.held_out}
    talk = [row for name in _POOLS for row in sources.public(name)]
    talk += [row for row in threaded if row.group not in held_out]
    source = sources.from_rounds("suspects")
    chosen = []
    for pool in (talk, source or sources.fragments("train")):
        rows = [r for r in pool if len(r.text) < _SHORT and r.digest not in sources.labels]
        rows = sources.trainable(rows)
        chosen += rng.sample(rows, min(len(rows), recipe.teacher.unlabelled // 2))
    return [Row(row.text, kind=row.kind) for row in chosen]


@torch.inference_mode()
def _encoder_votes(folder: Path, rows: list[Row]) -> dict[Place, Lesson]:
    model, tokenizer = training.load(folder)
    unlabelled = (Row(row.text, kind=row.kind) for row in rows)
    batches = loop.batches(
        list(examples(tokenizer, unlabelled)), lambda item: len(item.ids), 2000, random.Random(0)
    )
    votes = {}
    for batch in tqdm(batches, folder.name, disable=None):
        with loop.accelerator().autocast():
            logits = training.forward(model, batch)
        for example, toxic, span in zip(
            batch, logits["toxic"].tolist(), logits["span"].tolist(), strict=True
        ):
            characters = [float(MASKED)] * len(example.place.text)
            for (start, end), logit in zip(example.offsets, span, strict=False):
                characters[start:end] = [logit] * (end - start)
            votes[example.place] = Lesson(toxic, characters)
    return votes


def _ngram_votes(labelled: list[Row], places: list[Place]) -> np.ndarray:
    """It knows single words better than an encoder does, and errs differently."""
    known = _places(labelled)
    model = make_pipeline(
        CountVectorizer(binary=True, analyzer="char_wb", ngram_range=(2, 5), min_df=3),
        LogisticRegression(C=0.5, l1_ratio=1, solver="liblinear", tol=1e-2, random_state=0),
    )
    model.fit([place.text for place in known], [toxic for _, toxic in known.values()])
    return np.asarray(model.decision_function([place.text for place in places]))


def _weighed(features: np.ndarray, places: list[Place], dev: dict[Place, bool]) -> np.ndarray:
    """The last features are the contexts, since abuse is far rarer in some."""
    on_dev = features[[place in dev for place in places]]
    labels = [dev[place] for place in places if place in dev]
    fit = LogisticRegression().fit(on_dev, labels)
    alone = [
        log_loss(labels, LogisticRegression().fit(vote, labels).predict_proba(vote))
        for vote in on_dev.T[: -len(Context), :, None]
    ]
    together = log_loss(labels, fit.predict_proba(on_dev))
    log.info("log loss on dev: %s alone, %.3f together", np.round(alone, 3), together)
    return np.asarray(fit.decision_function(features))
