"""Hupkes et al. (2018): how an encoder-decoder copes with disfluencies."""

from pathlib import Path

from keras_models.papers.disfluency.responders import Run, finish
from keras_models.papers.results import Figure

SEEDS = {
    ("babi", "attention"): 1,
    ("babi+", "attention"): 1,
    ("babi", "seq2seq"): 1,
    ("babi+", "seq2seq"): 1,
    ("fullET", "attention"): 1,
    ("realET", "attention"): 1,
    ("noET", "attention"): 1,
}

_RUNS = [Run(*trained, seed) for trained, seeds in SEEDS.items() for seed in range(seeds)]
RUNS = [str(run) for run in _RUNS]


def run(name: str, folder: Path) -> None:
    finish(_RUNS[RUNS.index(name)], folder)


def figures(out: Path) -> list[Figure]:
    # A machine that only trains has no need of matplotlib.
    from keras_models.papers.disfluency import plots, tables
    from keras_models.papers.disfluency import with_resolver as resolver

    plots.draw(_RUNS, out)
    fluent = [run for run in _RUNS if run[:2] == ("babi", "attention")]
    resolver.refresh(fluent, out)
    return list(tables.figures([*_RUNS, *map(resolver.cleaned_run, fluent)], out))
