"""Table 4 of the GECOR paper: the multi-task model and TSCP, on four versions of CamRest676."""

from pathlib import Path

from gecor_infer.agent.model import DialogueModel
from keras_models.papers.predictions import predict, score_dialogues
from keras_models.papers.resolution.study import runs_of
from keras_models.papers.restaurants import read_dialogues, read_domain
from keras_models.papers.results import Figure, over_seeds, read_predictions, write_predictions

_METRICS = (
    *("success_f1", "success_precision", "success_recall"),
    *("em", "bleu", "f1", "precision", "recall"),
)
_PAPER = {
    "complete/tscp": (86.30, 89.60, 83.23),
    "ellipsis/tscp": (84.56, 87.25, 82.02),
    "ellipsis/multitask": (85.33, 88.69, 82.21, 60.83, 78.89, 95.64, 97.79, 93.58),
    "coreference/tscp": (82.17, 88.91, 76.38),
    "coreference/multitask": (86.00, 90.46, 81.95, 68.56, 83.98, 96.61, 98.09, 95.18),
    "mixed/tscp": (83.25, 86.91, 79.89),
    "mixed/multitask": (85.97, 87.98, 84.05, 66.47, 83.63, 96.26, 98.16, 94.44),
}

RUNS = tuple(name for row in _PAPER for name in runs_of(row))


def run(name: str, folder: Path) -> None:
    from keras_models.papers.dialogue.training import DialogueJob, train_dialogue

    version, architecture, seed = name.split("/")
    train, validation, test = (
        read_dialogues(version, split) for split in ("train", "validation", "test")
    )
    domain, path = read_domain(), folder / "model.gguf"
    if not path.exists():
        train_dialogue(DialogueJob(architecture, train, validation, domain, path, seed=int(seed)))
    write_predictions(folder, predict(DialogueModel(path), test, domain.database))


def figures(out: Path) -> list[Figure]:
    ontology = read_domain().ontology
    found: list[Figure] = []
    for row, paper in _PAPER.items():
        scores = [score_dialogues(read_predictions(out / name), ontology) for name in runs_of(row)]
        published = dict(zip(_METRICS, paper, strict=False))
        found += over_seeds("4", row, scores, {m: published.get(m) for m in scores[0]})
    return found
