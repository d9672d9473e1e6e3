"""T5-small in CTranslate2's format. Its own converter would need PyTorch and Transformers."""

from functools import partial
from pathlib import Path

import numpy as np
from ctranslate2.specs import TransformerSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

_download = partial(
    hf_hub_download, "google-t5/t5-small", revision="df1b051c49625cf57a3d0d8d3863ed4d13564fe4"
)
_LAYERS, _HEADS, _WIDTH, _FARTHEST = 6, 8, 512, 128


def tokenizer() -> SentencePieceProcessor:
    return SentencePieceProcessor(_download("spiece.model"))


def write(folder: Path) -> None:
    tensors = load_file(_download("model.safetensors"))
    spec = TransformerSpec.from_config(_LAYERS, _HEADS, relative_attention_bias=True, rms_norm=True)
    table = tensors["shared.weight"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
    spec.decoder.projection.weight = table
    spec.decoder.scale_outputs = _WIDTH**-0.5

    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.scale_embeddings = False
        stack.layer_norm.gamma = tensors[f"{side}.final_layer_norm.weight"]
        positions = tensors[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for i, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = positions
            layer.self_attention.relative_attention_max_distance = np.int32(_FARTHEST)
            attentions = [(layer.self_attention, "SelfAttention", ["qkv", "o"])]
            if side == "decoder":
                attentions.append((layer.attention, "EncDecAttention", ["q", "kv", "o"]))
            for j, (attention, kind, fused) in enumerate(attentions):
                name = f"{side}.block.{i}.layer.{j}"
                attention.queries_scale = 1.0
                attention.layer_norm.gamma = tensors[f"{name}.layer_norm.weight"]
                for linear, letters in zip(attention.linear, fused, strict=True):
                    parts = [tensors[f"{name}.{kind}.{letter}.weight"] for letter in letters]
                    linear.weight = np.concatenate(parts)
            name = f"{side}.block.{i}.layer.{len(attentions)}"
            layer.ffn.layer_norm.gamma = tensors[f"{name}.layer_norm.weight"]
            layer.ffn.linear_0.weight = tensors[f"{name}.DenseReluDense.wi.weight"]
            layer.ffn.linear_1.weight = tensors[f"{name}.DenseReluDense.wo.weight"]

    splitter = tokenizer()
    pieces = splitter.id_to_piece(list(range(len(splitter))))
    pieces += [f"<unused{i}>" for i in range(len(pieces), len(table))]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))
