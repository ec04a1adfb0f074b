"""Train the Chinese tagger to keep, delete, or put in a phrase from a table learned from pairs."""

import json
import logging
import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import torch
from opencc import OpenCC
from tokenizers import Tokenizer
from torch.nn.functional import cross_entropy

from tactful.core.text import HAN, Splice, has_han
from tactful.inference import tagger
from tactful_train import loop, pretrained
from tactful_train.data import edits
from tactful_train.data.rows import Row
from tactful_train.data.sources import Sources
from tactful_train.loop import MASKED
from tactful_train.recipe import Recipe
from tactful_train.sanitizer import pairs
from tactful_train.sanitizer.choosing import fit_best
from tactful_train.sanitizer.network import INPUTS, TaggerNetwork
from tactful_train.sanitizer.pairs import Pair

UNCHANGED = 150
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    pair: Pair
    features: dict[str, list[int]]
    going: list[int]
    coming: list[int]


def train(sources: Sources, recipe: Recipe) -> None:
    """The model reads Simplified characters. The table has each phrase in both scripts."""
    out, spec = sources.work / "sanitizer-zh", recipe.sanitizer.chinese
    if out.exists():
        return
    rng = random.Random(recipe.seed)
    torch.manual_seed(recipe.seed)
    characters = _traditional_characters()
    simplify = str.maketrans(*characters)
    rows = pairs.of_split(sources, "train", chinese=True)
    ours = _pairs(rows, simplify)
    counts = Counter(edit.words for pair in ours for edit in _edits(pair) if edit.words)
    common = [words for words, count in counts.most_common(recipe.sanitizer.phrases) if count > 1]
    phrases = ["", "", *common]
    texts = [row.text.translate(simplify) for row in rows] * 3
    texts += [row.text for row in sources.fragments("train") if has_han(row.text)]
    config, weights, tokenizer = pretrained.encoder(spec, texts, set("".join(texts)).__contains__)
    config.phrases = len(phrases)
    model = TaggerNetwork(config)
    model.bert.load_state_dict(weights)
    types = model.bert.embeddings.token_type_embeddings.weight.data
    types[1] += torch.randn_like(types[1]) * types[0].std()

    encode = partial(_examples, tokenizer, phrases)
    epochs = [
        loop.batches(
            encode(ours + _pairs(pairs.unchanged(rows, UNCHANGED, rng), simplify)),
            lambda example: len(example.features["pieces"]),
            spec.schedule.batch_tokens,
            rng,
        )
        for _ in range(spec.schedule.epochs)
    ]
    log.info("%d pairs, %d phrases", len(ours), len(common))
    dev = encode(_pairs(pairs.of_split(sources, "dev", chinese=True), simplify))
    score = partial(_score, model, phrases, dev)
    fit_best(model, epochs, partial(_loss, model), score, spec.schedule.rate, out)
    model.save_pretrained(out)
    tokenizer.save(str(out / tagger.TOKENIZER), pretty=False)
    traditional = list(map(OpenCC("s2tw").convert, phrases))
    table = {"simplified": phrases, "traditional": traditional, "characters": characters}
    (out / tagger.PHRASES).write_text(json.dumps(table, ensure_ascii=False), encoding="utf-8")


def _traditional_characters() -> tuple[str, str]:
    """The characters that only Traditional text has, and their Simplified forms."""
    convert, is_han = OpenCC("t2s").convert, re.compile(f"[{HAN}]").fullmatch
    forms = ((old, convert(old)) for old in map(chr, range(0x4E00, 0xA000)))
    changed = {old: new for old, new in forms if new != old and is_han(new)}
    return "".join(changed), "".join(changed.values())


def _pairs(rows: Iterable[Row], simplify: dict[int, int]) -> list[Pair]:
    return [
        pair._replace(
            source=pair.source.translate(simplify), target=pair.target.translate(simplify)
        )
        for pair in pairs.sentence_pairs(rows)
        if has_han(pair.source) and len(pair.source) <= tagger.MAX_CHARACTERS
    ]


def _edits(pair: Pair) -> list[Splice]:
    """A lone character that two edits happen to share is no part of the text that stays."""
    joined: list[Splice] = []
    for edit in edits.between(pair.source, pair.target):
        if joined and joined[-1].words and edit.words and edit.start - joined[-1].end == 1:
            last = joined.pop()
            words = last.words + pair.source[last.end] + edit.words
            edit = Splice(last.start, edit.end, words)
        joined.append(edit)
    return joined


def _examples(tokenizer: Tokenizer, phrases: list[str], found: list[Pair]) -> list[Example]:
    indexes = {words: index for index, words in enumerate(phrases)} | {"": tagger.NOTHING}
    examples = []
    for pair in found:
        going, coming = [0] * (len(pair.source) + 1), [tagger.NOTHING] * (len(pair.source) + 1)
        for start, end, words in _edits(pair):
            going[start:end] = [1] * (end - start)
            coming[start] = indexes.get(words, tagger.UNKNOWN)
        features = tagger.features(tokenizer, pair.source, pair.spans)
        examples.append(Example(pair, features, going, coming))
    return examples


def _forward(model: TaggerNetwork, batch: list[Example]) -> dict[str, torch.Tensor]:
    inputs = (
        loop.pad(
            [example.features[name] for example in batch], int(name in ("pieces", "characters"))
        )
        for name in INPUTS
    )
    return dict(model(*inputs))


def _loss(model: TaggerNetwork, batch: list[Example]) -> torch.Tensor:
    total = sum(
        cross_entropy(
            logits.float().transpose(1, 2),
            loop.pad([getattr(example, name) for example in batch], MASKED),
            reduction="sum",
        )
        for name, logits in _forward(model, batch).items()
    )
    return total / 200


def _score(model: TaggerNetwork, phrases: list[str], dev: list[Example]) -> float:
    triples = []
    for example in dev:
        going, coming = (v[0].argmax(-1).tolist() for v in _forward(model, [example]).values())
        characters = zip([*example.pair.source, ""], going, coming, strict=True)
        candidate = "".join(phrases[at] + kept * (not gone) for kept, gone, at in characters)
        triples.append((example.pair.source, candidate, example.pair.target))
    return edits.agreement(triples)["f1"]
