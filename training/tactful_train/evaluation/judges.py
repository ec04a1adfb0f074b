"""Other people's tools and models, none of which we train. Each scores texts from 0 to 1."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from tactful.core.errors import InputError

ALEX = "alex@11.0.1"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ALEX_SCRIPT = """
import { text } from "alex";
import { readFileSync } from "node:fs";
const texts = JSON.parse(readFileSync("texts.json"));
// A text on which alex throws counts as not flagged.
const flags = (t) => { try { return +!!text(t).messages.length; } catch { return 0; } };
console.log(JSON.stringify(texts.map(flags)));
"""
_BATCH = 8


def alex_command(folder: Path) -> list[str]:
    """Installs alex in the folder. The command reads `texts.json` from the one that it runs in."""
    if not (script := folder / "run.mjs").exists():
        install = ["npm", "install", "--ignore-scripts", "--prefix", str(folder), ALEX]
        subprocess.run(install, capture_output=True, check=True)
        script.write_text(_ALEX_SCRIPT, encoding="utf-8")
    return ["node", str(script)]


def alex(texts: Sequence[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "texts.json").write_text(json.dumps(texts), encoding="utf-8")
        try:
            return list(json.loads(subprocess.check_output(alex_command(Path(folder)), cwd=folder)))
        except (OSError, subprocess.CalledProcessError) as error:
            raise InputError(f"Cannot run alex: {error}", "Install Node.js and npm.") from error


def profanity_check(texts: Sequence[str]) -> list[float]:
    from profanity_check import predict_prob

    return list(predict_prob(list(texts)).tolist())


def load_toxic_bert() -> Callable[[Sequence[str]], list[float]]:
    """Detoxify's model, in batches of like length, which is the fastest way to run it."""
    from transformers import pipeline

    classify = pipeline("text-classification", "unitary/toxic-bert", top_k=None, truncation=True)

    def score(texts: Sequence[str]) -> list[float]:
        ordered = sorted(set(texts), key=len)
        scores = {
            text: next(item["score"] for item in labels if item["label"] == "toxic")
            for text, labels in zip(ordered, classify(ordered, batch_size=_BATCH), strict=True)
        }
        return [scores[text] for text in texts]

    return score


PEERS: dict[str, Callable[[Sequence[str]], list[float]]] = {
    "alex": alex,
    "alt-profanity-check": profanity_check,
    "toxic-bert": lambda texts: load_toxic_bert()(texts),
}


def similarity(pairs: Sequence[tuple[str, str]]) -> float:
    """The mean cosine of each pair's sentence embeddings."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(ENCODER), AutoTokenizer.from_pretrained(ENCODER)
    cosines = []
    for pair in pairs:
        inputs = tokenizer(list(pair), padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**inputs).last_hidden_state
        old, new = (states * inputs["attention_mask"][..., None]).sum(1)
        cosines.append(float(torch.cosine_similarity(old, new, dim=0)))
    return round(sum(cosines) / len(cosines), 3)
