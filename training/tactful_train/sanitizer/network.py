"""The Chinese tagger: an encoder whose last layer reads single characters."""

import torch
from transformers import BertConfig, BertModel, BertPreTrainedModel

INPUTS = ["pieces", "marked_pieces", "characters", "marked_characters", "owners"]
OUTPUTS = ["going", "coming"]


class TaggerNetwork(BertPreTrainedModel):
    """An edit often starts inside a word piece, so each piece's state goes to its characters."""

    def __init__(self, config: BertConfig) -> None:
        super().__init__(config)
        self.bert = BertModel(config, add_pooling_layer=False)
        self.going = torch.nn.Linear(config.hidden_size, 2)
        self.coming = torch.nn.Linear(config.hidden_size, config.phrases)
        self.post_init()

    def forward(
        self,
        pieces: torch.Tensor,
        marked_pieces: torch.Tensor,
        characters: torch.Tensor,
        marked_characters: torch.Tensor,
        owners: torch.Tensor,
    ) -> dict[str, torch.Tensor]:
        *lower, last = self.bert.encoder.layer
        states = self.bert.embeddings(pieces, marked_pieces)
        for layer in lower:
            states = layer(states, self._padding(pieces))[0]
        states = states.gather(1, owners[..., None].expand(-1, -1, states.shape[-1]))
        states = states + self.bert.embeddings(characters, marked_characters)
        states = last(states, self._padding(characters))[0]
        return {"going": self.going(states), "coming": self.coming(states)}

    def _padding(self, ids: torch.Tensor) -> torch.Tensor:
        return (ids == self.config.pad_token_id)[:, None, None].float() * -1e4
