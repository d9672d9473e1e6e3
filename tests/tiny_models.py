"""The fixture models, and the turns that they were trained on."""

from pathlib import Path

from keras_models.data.load import load_examples
from keras_models.export.model_file import read_model

FIXTURES = Path(__file__).with_name("fixtures")
TURNS = FIXTURES / "turns.jsonl"
EXAMPLES = load_examples(str(TURNS), "train")
ARCHITECTURES = ("span", "copy", "gated-copy", "seq2seq")


def model_path(architecture):
    return FIXTURES / "v1" / f"{architecture}.gguf"


def tiny_model(architecture):
    """Its spec and its tensors."""
    return read_model(model_path(architecture))
