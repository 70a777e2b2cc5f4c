"""A tiny random model of any architecture in transformers, by rules about its settings' names."""

import re
from collections.abc import Iterator
from typing import Any

import torch
from transformers import (
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    PreTrainedModel,
)

from fsdp_qlora.examples import VOCABULARY

LAYERS = r"(num|n)_(hidden_|decoder_|encoder_)?layers?|(de|en)coder_(num_)?layers|depth|layers"
MOST_PARAMETERS = 30_000_000

# The first rule whose pattern matches a setting's whole name gives the most that it may be.
LIMITS = {
    r"index(er)?_(n|num)_heads": 64,  # With few, the scores of a sparse attention tie at zero.
    r"index_topk": 8,
    r".*ngram.*|.*codebook_size|num_embeddings|.*hash.*vocab": 64,
    r".*vocab_size.*": VOCABULARY,
    r"(num|n)_experts_per_tok(en)?|top_k_experts|moe_(top_?)?k|.*_top_?k": 2,
    r"n_group|topk_group|first_k_dense_replace|num_dense_layers|(mamba_)?n_groups": 1,
    r"(num|n|moe_num)_(local_|routed_)?experts|zero_expert_num": 4,
    r"qk_head_dim": 32,
    r"rotary_dim": 8,
    r".*head_?(dim|size)|.*d_head|dim_head|d_kv|kv_channels|.*state_size|.*d_state": 16,
    r"mamba_(n|num)_heads": 8,
    r".*(key_value|kv)_heads|num_query_groups": 2,
    r".*heads?(_per_layer)?": 4,
    r"sliding_window.*|(attention_)?window_size|.*chunk_size": 8,
    r"mamba_d_ssm|.*intermediate_size.*|.*ffn.*(dim|size)|dff|d_ff|(d|n)_inner|dim_ff": 128,
    r".*hidden_(size|dim).*|.*embed(ding)?_(dim|size)|d_model|n_embd|.*_dim|.*_width": 64,
    r".*_rank|.*lowrank|.*channels|feed_forward_size": 64,
    r".*position_embeddings?(_size)?|n_positions|n_ctx|max_seq_len": 256,
}
# For settings whose default is None, and which a real checkpoint fills in.
REQUIRED = {
    "head_dim": 16,
    "num_key_value_heads": 2,
    "num_experts_per_tok": 2,
    "n_routed_experts": 4,
    "n_shared_experts": 1,
    "sliding_window": 8,
}
# Where sizes must agree in a way that the rules do not know.
SPECIAL: dict[str, dict[str, Any]] = {
    "falcon_h1": {"mamba_d_head": 16},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"] * 2},
    "mamba2": {"num_heads": 8},
    "mistral4": {"head_dim": 32},
    "xmod": {"default_language": "en_XX"},
    "gemma3n": {"vision_config": {"hidden_size": 64, "model_args": {"channel_multiplier": 0.1}}},
}


def _limited(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_limited(name, item) for item in value]
    if name.endswith(("dropout", "pdrop", "dropout_prob", "layerdrop", "_noise", "dropout_rate")):
        return 0.0 if isinstance(value, float) else value
    if type(value) is not int:
        return value
    if name.endswith(("token_id", "token_index", "pad_index")):  # Records start from 5.
        return min(value, 4)
    limits = (limit for pattern, limit in LIMITS.items() if re.fullmatch(pattern, name))
    return min(value, next(limits, value))


def _shrunk(values: dict[str, Any], layers: int | None, derived: bool) -> dict[str, Any]:
    """With `derived`, the class works out its lists of layers again, and gets what it requires."""
    counts = {name: count for name, count in values.items() if re.fullmatch(LAYERS, str(name))}
    counts = {name: count for name, count in counts.items() if type(count) is int}
    shrunk = {}
    for name, value in values.items():
        is_per_layer = isinstance(value, list | tuple) and len(value) in counts.values()
        if layers and derived and is_per_layer:
            continue
        if layers and name == "per_layer_config":
            value = {number: own for number, own in value.items() if int(number) < layers}
        if isinstance(value, dict):
            shrunk[name] = _shrunk(value, layers, derived)
        elif value is None and derived:
            shrunk[name] = REQUIRED.get(name)
        elif layers and name in counts:
            shrunk[name] = min(value, layers)
        else:
            shrunk[name] = _limited(str(name), value[:layers] if is_per_layer else value)
    if values.get("num_key_value_heads", 0) == values.get("num_attention_heads"):
        shrunk["num_key_value_heads"] = shrunk["num_attention_heads"]
    if "initializer_range" in values:
        shrunk["initializer_range"] = 0.1
    if "is_decoder" in values:
        shrunk["is_decoder"] = True
    return shrunk


def _with_position_axes(values: dict[str, Any]) -> dict[str, Any]:
    """A model of pictures shares each head's rotary frequencies among time, height and width."""
    text = values.get("text_config") or values
    rope = text.get("rope_parameters") or {}
    pairs = int(8 * rope.get("partial_rotary_factor", 1))
    text = text | {"rope_parameters": rope | {"mrope_section": [pairs - 2, 1, 1]}}
    return values | {"text_config": text} if "text_config" in values else text


def _candidates(model_type: str) -> Iterator[dict[str, Any]]:
    """From the smallest to the most like the default, which keeps all its layers."""
    default = AutoConfig.for_model(model_type).to_dict()
    for layers, derived in (4, False), (4, True), (None, False):
        values = _shrunk(default, layers, derived) | SPECIAL.get(model_type, {})
        yield values
        yield _with_position_axes(values)


def _build(values: dict[str, Any]) -> PreTrainedModel:
    config = AutoConfig.for_model(**values)
    with_pictures = type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    auto = AutoModelForImageTextToText if with_pictures else AutoModelForCausalLM
    with torch.device("meta"):
        count = auto.from_config(config).num_parameters()
    if count > MOST_PARAMETERS:
        raise MemoryError(f"it still has {count:,} parameters")
    torch.manual_seed(0)
    model = auto.from_config(config, attn_implementation="eager", dtype=torch.float32)
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.ndim == 1:  # Zeros and ones would hide a lost bias or norm.
                parameter += 0.1 * torch.randn_like(parameter)
    return model


def shrink(model_type: str) -> PreTrainedModel:
    """A model that stock transformers can run forwards and backwards, or the first error."""
    errors = []
    for values in _candidates(model_type):
        try:
            model = _build(values)
            tokens = torch.arange(5, 15)[None]
            inputs = {"decoder_input_ids": tokens} if model.config.is_encoder_decoder else {}
            logits = model(input_ids=tokens, use_cache=False, **inputs).logits
            logits.sum().backward()
            if logits.isnan().any():
                raise FloatingPointError("its logits are NaN")
        except Exception as error:  # Each architecture fails in its own way.
            errors.append(error)
        else:
            model.zero_grad()
            return model
    raise errors[0]
