"""Where the decoder looked at each step of the engine's answer, worked out again in Keras."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gecor_infer
from gecor_infer import InputError, Result, _engine
from gecor_infer.messages import Message
from keras_models.architectures import codec_for
from keras_models.arrays.window import Window, read_window, split_words
from keras_models.export.model_file import read_model
from keras_models.export.parity import trace_on_cpu


class Explanation(NamedTuple):
    answer: Result
    """The model's best, however unsure."""
    withheld: bool
    """Whether that is under `min_confidence`."""
    window: Window
    steps: list[str]
    """What each action wrote; the end marker is empty."""
    probabilities: np.ndarray
    """(steps,)."""
    attention: np.ndarray
    """(steps, tokens), over the window's last tokens: a token decoder attends to the utterance."""
    copying: np.ndarray | None
    """(steps, window's tokens); None if the model cannot copy."""


def explain_turn(
    model: Path,
    utterance: str,
    history: Sequence[Message],
    beam: int | None = None,
    min_confidence: float | None = None,
) -> Explanation:
    """Raises `InputError` if the model gives no answer."""
    spec, tensors = read_model(model)
    window = read_window(utterance, history, spec)
    if window is None:
        raise InputError(f"the turn is over this model's limit of {spec.window.utterance} tokens")
    if len(window.words) == window.utterance_start + 1:
        raise InputError("the turn is empty, so there is nothing to explain")
    engine = _engine.Model.from_bytes(model.read_bytes())
    resolver = gecor_infer.Resolver(engine)
    answer = resolver.resolve(utterance, history, beam=beam, min_confidence=0)
    given = resolver.resolve(utterance, history, beam=beam, min_confidence=min_confidence)
    hypotheses = engine.search(utterance, history, beam or spec.decoding.beam, True)
    if not hypotheses:
        raise InputError("the model finishes no answer to this turn, so it would stay as it is")

    codec = codec_for(spec)
    spellings = [[codec.spell(window, action) for action in actions] for actions, _ in hypotheses]
    # Hypotheses with one text pool their chances, so the answer need not be the first of them.
    wanted = split_words(answer.text)
    best = next((i for i, s in enumerate(spellings) if split_words(" ".join(s)) == wanted), 0)
    trace = trace_on_cpu(spec, tensors, [codec.replay(window, hypotheses[best][0])])
    return Explanation(
        answer,
        given.skipped is not None,
        window,
        spellings[best],
        np.exp(trace.log_probability[0]),
        trace.attention[0],
        None if spec.architecture == "seq2seq" else trace.copying[0],
    )
