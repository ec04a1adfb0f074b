"""Write SmolLM2-135M-Instruct in llama.cpp's format: `python gguf_model.py FILE`."""

import json
import sys

import gguf
from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"

model, tokenizer = AutoModelForCausalLM.from_pretrained(NAME), AutoTokenizer.from_pretrained(NAME)
config, writer = model.config, gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_block_count(config.num_hidden_layers)
writer.add_context_length(config.max_position_embeddings)
writer.add_embedding_length(config.hidden_size)
writer.add_feed_forward_length(config.intermediate_size)
writer.add_head_count(config.num_attention_heads)
writer.add_head_count_kv(config.num_key_value_heads)
writer.add_rope_freq_base(config.rope_theta)
writer.add_layer_norm_rms_eps(config.rms_norm_eps)

pieces = tokenizer.convert_ids_to_tokens(range(config.vocab_size))
special = tokenizer.get_added_vocab()
merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(pieces)
writer.add_token_types([gguf.TokenType["CONTROL" if p in special else "NORMAL"] for p in pieces])
writer.add_token_merges([" ".join(pair) for pair in merges])
writer.add_bos_token_id(tokenizer.bos_token_id)
writer.add_eos_token_id(tokenizer.eos_token_id)
writer.add_add_bos_token(False)
writer.add_chat_template(tokenizer.chat_template)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
for name, parameter in model.named_parameters():
    weights = parameter.detach()
    if "q_proj" in name or "k_proj" in name:
        # llama.cpp rotates neighbouring pairs, where transformers rotates a head's two halves.
        halves = weights.unflatten(0, (-1, 2, config.head_dim // 2))
        weights = halves.transpose(1, 2).flatten(0, 2)
    stored = weights.half() if weights.ndim == 2 else weights.float()
    writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored.numpy())
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
