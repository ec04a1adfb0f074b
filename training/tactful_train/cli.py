"""`tactful-train`: the options of each step of building the models."""

import logging
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path

from tactful.core.errors import TactfulError
from tactful.report.escaping import printable
from tactful_train.adapter.settings import Settings


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0, with 1 if the release gate refuses the models, or with 2 on an error."""
    options = _parser().parse_args(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("tactful_train").setLevel(logging.INFO)
    try:
        from tactful_train import steps

        code = int(getattr(steps, options.step)(options) or 0)
        sys.stdout.flush()  # At exit, a closed pipe could no longer be caught.
        return code
    except TactfulError as error:
        message = str(error)
    except ModuleNotFoundError as error:
        message = f"This step needs {error.name}. Install the `train` extra."
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    print(f"tactful-train: error: {printable(message)}", file=sys.stderr)
    return 2


def _layers(text: str) -> list[int]:
    ranges = [re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", part.strip()) for part in text.split(",")]
    layers = {n for m in ranges if m for n in range(int(m[1]), int(m[2] or m[1]) + 1)}
    if not (layers and all(ranges)):
        raise ArgumentTypeError("must be layers' numbers, such as 2,4-5")
    return sorted(layers)


def _parser() -> ArgumentParser:
    common = ArgumentParser(add_help=False)
    common.add_argument(
        "--recipe", type=Path, metavar="FILE", help="settings that differ from training/recipe.toml"
    )
    common.add_argument(
        "--examples", type=Path, default=Path("training/data"), metavar="DIR", help="our own data"
    )
    common.add_argument(
        "--work", type=Path, default=Path(".cache/training"), metavar="DIR", help="working files"
    )
    rounds = ArgumentParser(add_help=False, parents=[common])
    rounds.add_argument("--round", type=int, default=0, metavar="N", help="of mining (default: 0)")
    models = ArgumentParser(add_help=False)
    models.add_argument(
        "--models", type=Path, metavar="DIR", help="exported models (default: WORK/models)"
    )
    parser = ArgumentParser(
        prog="tactful-train", description="Train, export and evaluate Tactful's models."
    )
    add = parser.add_subparsers(dest="step", required=True, metavar="STEP").add_parser

    data = add("data", parents=[common], help="import the public sets, and cut the pinned packages")
    data.add_argument("--data", type=Path, metavar="DIR", help="a local copy of the public sets")
    add("teacher", parents=[rounds], help="train the teacher, and have it score texts")
    label = add("label", parents=[common], help="have a language model label or rewrite texts")
    label.add_argument("texts", type=Path, help='JSON Lines with "text", such as mined candidates')
    label.add_argument("--endpoint", required=True, metavar="URL", help="an OpenAI-compatible API")
    label.add_argument("--model", required=True, metavar="NAME")
    label.add_argument("--out", type=Path, required=True, metavar="FILE", help="labels to add to")
    label.add_argument("--rewrites", action="store_true", help="ask for a rewrite of toxic texts")
    label.add_argument("--parallel", type=int, default=4, metavar="N", help="requests at once (4)")
    add("distil", parents=[rounds], help="train the detector's encoder and first stage")
    add("mine", parents=[rounds, models], help="list real fragments that are worth labelling")
    sanitizer = add("sanitizer", parents=[common], help="train the models that write rewrites")
    sanitizer.add_argument("--language", choices=["en", "zh"], help="default: both")
    export = add("export", parents=[rounds, models], help="export to int8 ONNX, and calibrate")
    export.add_argument("--only", choices=["detector", "sanitizer"], help="default: both")
    evaluate = add("evaluate", parents=[common, models], help="measure models through the product")
    evaluate.add_argument("--split", choices=["dev", "test"], default="dev")
    evaluate.add_argument("--only", choices=["detector", "sanitizer"], help="default: both")
    evaluate.add_argument("--peers", action="store_true", help="run other tools on the same rows")
    evaluate.add_argument(
        "--against", type=Path, metavar="DIR", help="exit with 1 if worse than these models"
    )

    lora = add("lora", help="train a team adapter; this needs no clone")
    lora.add_argument(
        "--examples", metavar="FILE", help="JSON Lines, CSV or xlsx with text and toxic"
    )
    lora.add_argument("--out", type=Path, metavar="DIR", help="the adapter's folder")
    lora.add_argument(
        "--retrain", type=Path, metavar="DIR", help="an adapter whose settings to use again"
    )
    lora.add_argument(
        "--keep-examples", action="store_true", help="store the examples in the folder"
    )
    for name in ("rank", "alpha", "epochs", "seed"):
        lora.add_argument(
            f"--{name}", type=int, metavar="N", help=f"default: {getattr(Settings, name)}"
        )
    lora.add_argument(
        "--layers", type=_layers, metavar="LIST", help="such as 2,4-5 (default: all, 0-5)"
    )
    return parser
