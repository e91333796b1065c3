"""SmolLM2's published weights as a quantised GGUF file, which OpenVINO loads without torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from hypoweb.errors import InputError

SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
# Small models lose too much at four bits, and are small enough at eight.
FOUR_BIT_FROM_BYTES = 10**9

Quantisation = gguf.GGMLQuantizationType


def convert(source: Path, target: Path, on_progress: Callable[[float], None]) -> None:
    if missing := [name for name in SOURCE_FILES if not (source / name).is_file()]:
        raise InputError(f"The model folder {source} has no {missing[0]}.")
    config, tokenizer, chat = (json.loads((source / n).read_bytes()) for n in SOURCE_FILES[:3])
    raw = np.memmap(source / SOURCE_FILES[3], np.uint8, "r")
    header_end = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    tensors = json.loads(raw[8:header_end].tobytes())
    tensors.pop("__metadata__", None)
    if config.get("model_type") != "llama" or any(t["dtype"] != "BF16" for t in tensors.values()):
        raise InputError(
            f"Only SmolLM2 models can be converted, and {source} is not one. "
            "For any other model, set HYPOWEB_LOCAL_MODEL to a GGUF file."
        )

    precision = Quantisation.Q4_0 if raw.size > FOUR_BIT_FROM_BYTES else Quantisation.Q8_0
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{precision.name}"])
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for done, (name, tensor) in enumerate(tensors.items()):
        on_progress(done / len(tensors))
        start, end = (header_end + offset for offset in tensor["data_offsets"])
        # A bfloat16 is the upper half of a float32.
        halves = np.asarray(raw[start:end]).view("<u2").astype("<u4")
        weights = _interleave((halves << 16).view("<f4").reshape(tensor["shape"]), name, config)
        kind = precision if "embed" not in name else Quantisation.Q8_0
        kind = kind if weights.ndim > 1 else Quantisation.F32
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_tokenizer(
    writer: Any, config: dict[str, Any], tokenizer: dict[str, Any], chat_template: str
) -> None:
    ids = tokenizer["model"]["vocab"]
    control = {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types(
        [kinds.CONTROL if i in control else kinds.NORMAL for i in range(len(ids))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def _interleave(weights: np.ndarray, name: str, config: dict[str, Any]) -> np.ndarray:
    """GGUF pairs a head's rotary dimensions side by side; the source keeps them in two halves."""
    for part, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
        if part in name:
            halves = weights.reshape(config[heads], 2, -1, weights.shape[1])
            return halves.swapaxes(1, 2).reshape(weights.shape)
    return weights
