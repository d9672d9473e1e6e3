"""The time that a responder of the paper's size takes to write an API call, on one core.

Keras is compiled by JAX as one function, greedy search included, for exactly this dialogue's
length. The weights are random and never choose the end marker, so all take the same steps.
"""

import os
from collections.abc import Callable, Iterator
from statistics import median
from time import perf_counter

import click

# The mean dialogue of bAbI+, and an API call with its end marker.
WORDS, STEPS = 72, 6
VOCABULARY = 100


def contenders(architecture: str) -> Iterator[tuple[str, Callable[[], object]]]:
    import jax
    import numpy as np

    from gecor_infer.responder import Responder
    from keras_models.export.model_file import to_bytes
    from keras_models.papers.dialogue.token_writer import write
    from keras_models.papers.disfluency.arrays import ReplyCodec
    from keras_models.papers.disfluency.network import ResponderNetwork
    from keras_models.papers.disfluency.responders import SIZES
    from keras_models.spec import END, SPECIAL_WORDS, Decoding, ModelSpec

    words = [f"w{i}" for i in range(VOCABULARY - len(SPECIAL_WORDS))]
    spec = ModelSpec(architecture, SIZES, Decoding(1, STEPS, 0.0), (*SPECIAL_WORDS, *words))
    network = ResponderNetwork(spec, 0.0, None)
    tensors = {name: np.array(tensor) for name, tensor in network.tensors().items()}
    tensors["decoder.output.generate.bias"][END] = -20
    network.assign(tensors)
    turn = " ".join(words[:WORDS])
    ids = jax.numpy.asarray(ReplyCodec(spec).row([(turn, "")])["words"][None])

    @jax.jit
    def reply(ids: jax.Array) -> jax.Array:
        memory = network.encode({"words": ids})
        attended = [memory] * len(network.decoder.attention)
        return write(network.decoder, memory.states[:, -1], attended, memory, STEPS).words

    yield "Keras, compiled by JAX", lambda: reply(ids).block_until_ready()
    for name, int8 in ("float32", False), ("int8", True):
        responder = Responder(to_bytes(spec, tensors, int8))
        yield f"engine, {name}", lambda responder=responder: responder.reply([turn])


def median_time(call: Callable[[], object], repeats: int) -> float:
    call()
    times = []
    for _ in range(repeats):
        start = perf_counter()
        call()
        times.append(perf_counter() - start)
    return median(times)


@click.command(help=__doc__)
@click.option("--repeats", default=200, show_default=True, type=click.IntRange(1))
def main(repeats: int) -> None:
    # JAX sizes its thread pool when it is imported.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ |= {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "cpu"}
    from keras_models.spec import RESPONDERS

    print("| Model | Runs in | Median (ms) | Speed-up |\n| --- | --- | ---: | ---: |")
    for model, architecture in RESPONDERS.items():
        times = {name: median_time(call, repeats) for name, call in contenders(architecture)}
        keras_time = next(iter(times.values()))
        for name, seconds in times.items():
            print(f"| {model} | {name} | {1000 * seconds:.2f} | {keras_time / seconds:.1f} |")


if __name__ == "__main__":
    main()
