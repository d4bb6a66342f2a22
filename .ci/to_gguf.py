"""Converts a small Llama-like model from bfloat16 safetensors to GGUF, without PyTorch.

Usage: to_gguf.py MODEL_FOLDER OUT.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np

# llama.cpp's name for how each family splits text before it merges tokens.
SPLITTERS = {"llama": "smollm", "smollm3": "smaug-bpe", "granite": "refact"}


def tensors(folder):
    for path in sorted(folder.glob("*.safetensors")):
        data = np.memmap(path, mode="r")
        start = 8 + int.from_bytes(data[:8], "little")
        header = json.loads(bytes(data[8:start]))
        header.pop("__metadata__", None)
        for name, about in header.items():
            assert about["dtype"] == "BF16", f"{name} is not bfloat16"
            begin, end = about["data_offsets"]
            yield name, data[start + begin : start + end].view(np.uint16).reshape(about["shape"])


def add_tensors(out, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, bits in tensors(folder):
        if heads := rotated.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, and Transformers the two halves of a head.
            bits = bits.reshape(heads, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
        name = names.get_name(name, try_suffixes=[".weight"])
        if bits.ndim == 1:
            out.add_tensor(name, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            out.add_tensor(name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def add_shape(out, config):
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    if config["model_type"] == "granite":
        out.add_attention_scale(config["attention_multiplier"])
        out.add_embedding_scale(config["embedding_multiplier"])
        out.add_residual_scale(config["residual_multiplier"])
        out.add_logit_scale(config["logits_scaling"])


def add_vocabulary(out, folder, config):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(SPLITTERS[config["model_type"]])
    out.add_token_list([texts[n] for n in numbers])
    out.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out)


def convert(folder, path):
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(path, config["model_type"])
    add_shape(out, config)
    add_vocabulary(out, folder, config)
    add_tensors(out, folder, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), sys.argv[2])
