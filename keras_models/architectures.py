"""Each resolver's codec, recipe and network, declared once."""

from dataclasses import dataclass, replace

from keras_models.arrays.codecs import Codec, SpanCodec, TokenCodec
from keras_models.spec import Decoding, ModelSpec, Sizes


@dataclass(frozen=True)
class Architecture:
    codec: type[Codec]
    network: str
    """Its class by name, so that the table can be read without importing Keras."""
    size: Sizes
    decoding: Decoding
    vocabulary: int
    """The most words."""
    least_uses: int
    """Of a word that gets into the vocabulary."""
    has_function_words: bool
    """Whether it writes only those and what it copies, or any word of its vocabulary."""
    word_scores: str
    """The layer whose last rows score the words that it writes."""
    learning_rate: float
    dropout: float
    word_dropout: float = 0.1
    renamed: float = 0.3


PAPER_SIZES = Sizes(embedding=50, encoder=50, decoder=50)
PAPER_VOCABULARY = 800

_TOKENS = Architecture(
    TokenCodec,
    "keras_models.models.token:TokenNetwork",
    PAPER_SIZES,
    Decoding(beam=1, max_steps=160, length_penalty=1.0),
    PAPER_VOCABULARY,
    least_uses=1,
    has_function_words=False,
    word_scores="decoder.output.generate",
    learning_rate=8e-3,
    dropout=0.3,
)

ARCHITECTURES = {
    "span": Architecture(
        SpanCodec,
        "keras_models.models.span:SpanNetwork",
        Sizes(embedding=128, encoder=96, decoder=128, layers=2, affix_buckets=4096),
        Decoding(beam=3, max_steps=10, length_penalty=0.0),
        vocabulary=24_000,
        least_uses=2,
        has_function_words=True,
        word_scores="decoder.choice",
        learning_rate=3e-3,
        dropout=0.3,
    ),
    "copy": _TOKENS,
    "gated-copy": _TOKENS,
    # A model that cannot copy learns nothing from words that it cannot write.
    "seq2seq": replace(_TOKENS, dropout=0.2, word_dropout=0, renamed=0),
}


def codec_for(spec: ModelSpec) -> Codec:
    return ARCHITECTURES[spec.architecture].codec(spec)
