"""Table 3 of the GECOR paper: three models on three versions of CamRest676."""

from dataclasses import replace
from pathlib import Path

import gecor_infer
from keras_models.arrays.window import split_words
from keras_models.papers.predictions import score_rewrites
from keras_models.papers.restaurants import as_examples, read_dialogues
from keras_models.papers.results import Figure, over_seeds, read_predictions, write_predictions

_METRICS = ("em", "em1", "em2", "bleu", "f1", "precision", "recall", "resolution_f1")
_PAPER = {
    "ellipsis/seq2seq": (49.99, 68.88, 27.31, 73.26, 90.89, 92.14, 89.67, 44.47),
    "ellipsis/copy": (67.56, 92.07, 37.18, 83.69, 96.25, 98.28, 94.30, 70.48),
    "ellipsis/gated-copy": (67.75, 91.38, 38.46, 82.94, 96.58, 98.48, 94.76, 70.85),
    "coreference/seq2seq": (55.64, 76.03, 33.60, 78.12, 92.58, 93.28, 91.89, 44.24),
    "coreference/copy": (71.35, 91.67, 47.68, 85.89, 96.49, 98.19, 94.86, 64.93),
    "coreference/gated-copy": (71.18, 93.80, 44.92, 85.93, 97.09, 98.46, 95.76, 71.26),
    "mixed/seq2seq": (50.38, 70.89, 28.57, 74.11, 90.93, 91.72, 90.15, 44.10),
    "mixed/copy": (68.52, 92.03, 42.04, 83.91, 95.88, 98.12, 93.74, 66.06),
    "mixed/gated-copy": (66.22, 91.64, 37.45, 82.98, 96.47, 98.41, 94.60, 66.16),
}


def runs_of(row: str) -> list[str]:
    return [f"{row}/{seed}" for seed in range(3 if row.startswith("mixed/") else 1)]


RUNS = tuple(name for row in _PAPER for name in runs_of(row))


def run(name: str, folder: Path) -> None:
    import keras

    from keras_models.export.model_file import to_bytes
    from keras_models.models import build_network
    from keras_models.training.recipes import schedule_for, spec_for
    from keras_models.training.train import Job, fit_examples

    version, architecture, seed = name.split("/")
    train, validation, test = (
        as_examples(read_dialogues(version, split)) for split in ("train", "validation", "test")
    )
    job = Job(train, validation, folder / "model", seed=int(seed))
    spec = spec_for(architecture, train)
    # Placeholders leave no names to swap. The last epoch is kept: 220 turns cannot choose one.
    schedule = replace(job.adjust(schedule_for(architecture, len(train))), renamed=0, patience=None)
    keras.utils.set_random_seed(job.seed)
    tensors = fit_examples(build_network(spec, schedule.dropout), schedule, job, origin=name)
    results = gecor_infer.load(to_bytes(spec, tensors)).resolve_batch(
        (example.utterance, example.history) for example in test
    )
    write_predictions(
        folder,
        (
            {
                "dialogue": example.conversation,
                "utterance": example.utterance,
                "rewrite": " ".join(split_words(result.text)),
                "reference_rewrite": example.rewrite,
            }
            for example, result in zip(test, results, strict=True)
        ),
    )


def figures(out: Path) -> list[Figure]:
    return [
        figure
        for row, paper in _PAPER.items()
        for figure in over_seeds(
            "3",
            row,
            [score_rewrites(read_predictions(out / name)) for name in runs_of(row)],
            dict(zip(_METRICS, paper, strict=True)),
        )
    ]
