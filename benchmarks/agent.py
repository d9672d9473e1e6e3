"""The time that a multi-task model of the paper's size takes over one turn, on one core.

Keras is compiled by JAX as one function, with all three greedy searches, for exactly this turn's
lengths, and is spared the database look-up. The weights are random and never choose the end
marker, so all take the same steps.
"""

import os
from collections.abc import Callable, Iterator

import click

from benchmarks.responder import median_time

# A median turn of CamRest, and the steps that the engine allows a belief span.
UTTERANCE, HISTORY, STEPS = 10, 42, 16
VOCABULARY = 670


def contenders() -> Iterator[tuple[str, Callable[[], object]]]:
    import jax
    import keras
    import numpy as np

    from gecor_infer.agent.belief import MARKERS, Belief
    from gecor_infer.agent.database import Database
    from gecor_infer.agent.model import DialogueModel, State
    from keras_models.architectures import PAPER_SIZES
    from keras_models.export.model_file import to_bytes
    from keras_models.papers.dialogue.arrays import DialogueCodec, Lesson
    from keras_models.papers.dialogue.network import DialogueNetwork
    from keras_models.papers.dialogue.token_writer import write
    from keras_models.spec import END, SPECIAL_WORDS, Decoding, ModelSpec

    words = [f"w{i}" for i in range(VOCABULARY)]
    vocabulary = (*SPECIAL_WORDS, *MARKERS, *words)
    spec = ModelSpec("multitask", PAPER_SIZES, Decoding(10, STEPS, 0.5), vocabulary)
    keras.utils.set_random_seed(0)
    network = DialogueNetwork(spec, 0.0, None)
    tensors = {name: np.array(tensor) for name, tensor in network.tensors().items()}
    for decoder in "belief", "rewrite", "reply":
        # Well above any copy score, since the end marker can also be copied.
        tensors[f"{decoder}.output.generate.bias"][END + 1 :] = 10
    network.assign(tensors)

    database = Database([{"name": f"n{i}", "food": words[i % 20]} for i in range(110)])
    state, utterance = State(Belief(("w1", "w2")), (), tuple(words[:HISTORY])), words[-UTTERANCE:]
    row = DialogueCodec(spec, database).row(Lesson(state, utterance, [], [], []))
    inputs = [jax.numpy.asarray(row[name][None]) for name in ("request", "context", "matches")]

    @jax.jit
    def turn(request_ids: jax.Array, context_ids: jax.Array, matches: jax.Array) -> list[jax.Array]:
        request = network.encode(network.request_encoder, request_ids)
        context = network.encode(network.context_encoder, context_ids)
        belief = write(network.belief_decoder, *network.for_belief(request), STEPS)
        belief = network.hand_over(network.belief_handover, belief)
        reading = network.for_rewrite(request, belief, context)
        rewrite = write(network.rewrite_decoder, *reading, STEPS)
        rewrite = network.hand_over(network.rewrite_handover, rewrite)
        reading = network.for_reply(request, belief, rewrite)
        reply = write(network.reply_decoder, *reading, STEPS, matches)
        return [belief.words, rewrite.words, reply.words]

    assert all(np.all(written > END) for written in turn(*inputs))
    yield "Keras, compiled by JAX", lambda: jax.block_until_ready(turn(*inputs))
    for name, int8, beam in ("float32", False, 1), ("int8", True, 1), ("int8, beam 10", True, 10):
        model = DialogueModel(to_bytes(spec, tensors, int8))
        assert len(model.decode(state, utterance, database).rewrite.words) == STEPS - 1
        yield f"engine, {name}", lambda m=model, b=beam: m.decode(state, utterance, database, b)


@click.command(help=__doc__)
@click.option("--repeats", default=500, show_default=True, type=click.IntRange(1))
def main(repeats: int) -> None:
    # JAX sizes its thread pool when it is imported.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ |= {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu"}
    times = {name: median_time(call, repeats) for name, call in contenders()}
    keras_time = next(iter(times.values()))
    print("| Runs in | Median (ms) | Speed-up |\n| --- | ---: | ---: |")
    for name, seconds in times.items():
        print(f"| {name} | {1000 * seconds:.2f} | {keras_time / seconds:.1f} |")


if __name__ == "__main__":
    main()
