"""The detector: a six-layer multilingual encoder with five heads."""

from typing import Any, get_args

import torch
from transformers import BertConfig, BertModel, BertPreTrainedModel

from tactful.core.findings import Category, Intent

LABELS: dict[str, list[Any]] = {
    "category": list(get_args(Category)),
    "severity": [1, 2, 3],
    "intent": list(get_args(Intent)),
}
OUTPUTS = ["toxic", "span", *LABELS]


class DetectorNetwork(BertPreTrainedModel):
    """Every output is logits: `span` has one for each token, the others are for the passage."""

    def __init__(self, config: BertConfig) -> None:
        super().__init__(config)
        self.bert = BertModel(config, add_pooling_layer=False)
        width = config.hidden_size
        self.dropout = torch.nn.Dropout(0.1)
        self.toxic_head = torch.nn.Linear(2 * width, 1)
        self.span_head = torch.nn.Linear(width, 1)
        self.label_heads = torch.nn.ModuleDict(
            {name: torch.nn.Linear(2 * width, len(labels)) for name, labels in LABELS.items()}
        )
        self.post_init()

    def forward(
        self,
        input_ids: torch.Tensor,
        token_type_ids: torch.Tensor,
        attention_mask: torch.Tensor | None = None,
    ) -> dict[str, torch.Tensor]:
        """The token type says whether the text is a remark to someone, or part of the source."""
        states = self.bert(input_ids, attention_mask, token_type_ids).last_hidden_state
        visible = states
        if attention_mask is not None:
            visible = states.masked_fill(attention_mask[..., None] == 0, -1e4)
        pooled = self.dropout(torch.cat([states[:, 0], visible.amax(dim=1)], dim=-1))
        return {
            "toxic": self.toxic_head(pooled)[:, 0],
            "span": self.span_head(states)[..., 0],
            **{name: head(pooled) for name, head in self.label_heads.items()},
        }
