"""T5-small under CTranslate2, pieces in and pieces out: the size of the usual neural rewriter.

It was never trained to rewrite, so it is made to write as many pieces as the reference rewrite has.
"""

from functools import partial

import ctranslate2

from benchmarks.peers import Prepare


def load(path: str) -> Prepare:
    translator = ctranslate2.Translator(path, compute_type="int8", intra_threads=1)
    return lambda turn: partial(
        translator.translate_batch,
        [turn.pieces],
        beam_size=1,
        min_decoding_length=turn.rewrite_pieces,
        max_decoding_length=turn.rewrite_pieces,
    )
