"""Fresh batches of the general corpus, made in worker processes while the network trains."""

import multiprocessing
import os
import pickle
import signal
from multiprocessing.pool import AsyncResult
from pathlib import Path
from random import Random

from keras_models.architectures import codec_for
from keras_models.arrays.batches import Batch, make_batches
from keras_models.arrays.codecs import Codec
from keras_models.corpus.mix import Corpus
from keras_models.spec import ModelSpec
from keras_models.training.recipes import Schedule

SHARD_EXAMPLES = 20_000

_worker: tuple[Corpus, Codec, Schedule]


class Shards:
    """One for each epoch."""

    def __init__(self, corpus_file: Path, spec: ModelSpec, schedule: Schedule) -> None:
        self._workers = max(1, min(14, (os.cpu_count() or 1) - 2))
        self._count = schedule.epochs
        self._ordered: dict[int, AsyncResult[list[Batch]]] = {}
        self.pool = multiprocessing.get_context("spawn").Pool(
            self._workers, _start_worker, (corpus_file, spec, schedule)
        )

    def batches(self, epoch: int) -> list[Batch]:
        for ahead in range(epoch, min(self._count, epoch + self._workers + 1)):
            if ahead not in self._ordered:
                self._ordered[ahead] = self.pool.apply_async(_make_shard, (ahead,))
        return self._ordered.pop(epoch).get()


def _start_worker(corpus_file: Path, spec: ModelSpec, schedule: Schedule) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    _worker = pickle.loads(corpus_file.read_bytes()), codec_for(spec), schedule


def _make_shard(shard: int) -> list[Batch]:
    corpus, codec, schedule = _worker
    rng = Random(f"{schedule.seed}/{shard}")
    examples = corpus.draw(SHARD_EXAMPLES, rng.getrandbits(48))
    rows = (codec.encode(example, rng, schedule.word_dropout) for example in examples)
    return make_batches(rows, codec.lengths, schedule.batch_size, rng)
