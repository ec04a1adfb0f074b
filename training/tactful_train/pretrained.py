"""Load the first layers of a multilingual encoder as BERT, with a smaller vocabulary."""

import re
from collections.abc import Callable
from typing import Any

from tokenizers import Regex, Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer, BertConfig

from tactful.core.errors import InputError
from tactful.core.text import HAN
from tactful.inference.context import Context
from tactful_train import vocabulary
from tactful_train.recipe import Encoder

_COMMON_CHARACTER = re.compile(
    f"▁?[ -\u024f\u0370-\u04ff\u2000-\u27bf\u3000-\u30ff{HAN}\U0001f300-\U0001faff]?"
)
_INVISIBLE = "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
_SHAPE = ("hidden_size", "num_attention_heads", "intermediate_size", "layer_norm_eps")
_SPECIAL_PIECES = 4
_POSITIONS = 160


def encoder(
    spec: Encoder,
    texts: list[str],
    essential: Callable[[str], object] = _COMMON_CHARACTER.fullmatch,
) -> tuple[BertConfig, dict[str, Any], Tokenizer]:
    """The configuration and weights for a `BertModel`, and its tokenizer.

    The vocabulary is the essential pieces, and then those that the texts use most.
    """
    try:
        model = AutoModel.from_pretrained(spec.base)
        whole = AutoTokenizer.from_pretrained(spec.base).backend_tokenizer
    except OSError as error:
        raise InputError(f"Cannot load {spec.base}: {error}", "Check the recipe.") from error
    tokenizer, old_ids = vocabulary.cut(
        whole,
        texts,
        spec.vocabulary,
        lambda index, piece: index < _SPECIAL_PIECES or piece == "▁" or bool(essential(piece)),
    )
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(_INVISIBLE), ""), normalizers.NFKC()]
    )
    del model.encoder.layer[spec.layers :]
    weights = {name: value for name, value in model.state_dict().items() if "pooler" not in name}
    first = 0 if model.config.model_type == "bert" else 2  # RoBERTa counts positions from 2.
    kept = {
        "word": old_ids,
        "position": list(range(first, first + _POSITIONS)),
        "token_type": [0] * len(Context),
    }
    for table, indexes in kept.items():
        name = f"embeddings.{table}_embeddings.weight"
        weights[name] = weights[name][indexes]
    config = BertConfig(
        vocab_size=len(old_ids),
        num_hidden_layers=len(model.encoder.layer),
        max_position_embeddings=_POSITIONS,
        attention_probs_dropout_prob=0.0,
        pad_token_id=1,
        type_vocab_size=len(Context),
        **{name: getattr(model.config, name) for name in _SHAPE},
    )
    return config, weights, tokenizer
