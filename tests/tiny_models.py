"""The fixture models, and the turns that they were trained on."""

from pathlib import Path

import numpy as np

from keras_models.datasets.load import load_examples
from keras_models.export.model_file import read_model
from keras_models.models import build_network
from keras_models.spec import END

FIXTURES = Path(__file__).with_name("fixtures")
TURNS = FIXTURES / "turns.jsonl"
EXAMPLES = load_examples(str(TURNS), "train")
ARCHITECTURES = ("span", "copy", "gated-copy", "seq2seq")


def model_path(architecture):
    return FIXTURES / "v1" / f"{architecture}.gguf"


def tiny_model(architecture):
    """Its spec and its tensors."""
    return read_model(model_path(architecture))


def random_tensors(spec, build=build_network):
    """No bias is zero, and a token decoder is likely enough to end that its answers finish."""
    rng = np.random.default_rng(0)
    tensors = {
        name: rng.normal(0, tensor.shape[-1] ** -0.5, tensor.shape).astype(np.float32)
        for name, tensor in build(spec, 0.0, None).tensors().items()
    }
    if spec.architecture != "span":
        tensors["decoder.output.generate.bias"][END] += 1
    return tensors
