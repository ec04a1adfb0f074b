"""What each step of `tactful-train` does. Modules are imported singly, since few need PyTorch."""

import json
import os
from argparse import Namespace
from pathlib import Path

from tactful.core.errors import InputError
from tactful_train import recipe
from tactful_train.data.sources import Sources


def data(options: Namespace) -> None:
    from tactful_train.data import corpus, importing, leaks

    sources, settings = _start(options)
    importing.import_all(sources, options.data)
    corpus.build(sources, settings.corpus)
    leaks.check(sources)


def teacher(options: Namespace) -> None:
    from tactful_train.detector import teacher

    teacher.teach(*_start(options), options.round)


def label(options: Namespace) -> None:
    from tactful_train.data import labelling

    labelling.run(options, os.environ.get("TACTFUL_TEACHER_KEY", ""))


def distil(options: Namespace) -> None:
    from tactful_train.detector import screening, teacher, training

    sources, settings = _start(options)
    folder, earlier = sources.round(options.round), sources.round(options.round - 1)
    teaching = teacher.teaching(folder, settings.student)
    training.train(
        sources, settings, settings.student, folder / "student", earlier / "student", teaching
    )
    if not (folder / "screen.npz").exists():
        screening.train(sources, settings, folder / "student", folder / "screen.npz")


def mine(options: Namespace) -> None:
    from tactful_train.detector import mining

    sources, settings = _start(options)
    mining.mine(sources, settings.mining, _models(options), options.round)


def sanitizer(options: Namespace) -> None:
    from tactful_train.sanitizer import chinese, english

    for language, module in [("en", english), ("zh", chinese)]:
        if options.language in (None, language):
            module.train(*_start(options))


def export(options: Namespace) -> None:
    from tactful_train import export
    from tactful_train.adapter import bundle
    from tactful_train.detector import calibration
    from tactful_train.sanitizer import pairs, phrases

    (sources, settings), models = _start(options), _models(options)
    if options.only != "sanitizer":
        screen = _made(sources.round(options.round) / "screen.npz", "distil")
        export.detector(screen.with_name("student"), screen, models / "detector")
        calibration.calibrate(sources, models, settings.screen.loss)
        bundle.write(sources, models / "detector")
    if options.only != "detector":
        english, chinese = (
            _made(sources.work / f"sanitizer-{n}", "sanitizer") for n in ("en", "zh")
        )
        rows = pairs.of_split(sources, "train", chinese=False)
        learned = phrases.learn(pairs.sentence_pairs(rows))
        export.sanitizer(english, chinese, learned, models / "rewriter")


def evaluate(options: Namespace) -> int:
    from tactful_train.evaluation import gate, report

    sources, _ = _start(options)
    out = sources.work / f"evaluation-{options.split}"
    figures = report.evaluate(
        sources, _models(options), options.split, out, only=options.only, with_peers=options.peers
    )
    if options.against:
        shipped = report.evaluate(
            sources, options.against, options.split, out / "against", only=options.only
        )
        figures["worse than the other models"] = gate.regressions(figures, shipped)
    print(json.dumps(figures, indent=2, ensure_ascii=False))
    return int(bool(figures.get("worse than the other models")))


def lora(options: Namespace) -> None:
    from tactful_train.adapter import command

    command.run(options)


def _start(options: Namespace) -> tuple[Sources, recipe.Recipe]:
    if not (options.examples / "written").is_dir():
        raise InputError(
            f"{options.examples} does not hold Tactful's training data",
            "Run this from the top of a clone, or give --examples.",
        )
    options.work.mkdir(parents=True, exist_ok=True)
    files = [options.examples.parent / "recipe.toml", *filter(None, [options.recipe])]
    return Sources(options.examples, options.work), recipe.load(*files)


def _models(options: Namespace) -> Path:
    return Path(options.models or options.work / "models")


def _made(path: Path, step: str) -> Path:
    if not path.exists():
        raise InputError(f"There is no {path}", f"Run `tactful-train {step}` first.")
    return path
