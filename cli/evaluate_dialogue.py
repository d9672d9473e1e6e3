"""`gecor evaluate`, given a dialogue model."""

from gecor_infer.agent.model import DialogueModel
from keras_models.papers.predictions import predict, score_dialogues
from keras_models.papers.restaurants import read_dialogues, read_domain, version_of

from .terminal import json_line

_NAMES = {
    "success_f1": "Success F1",
    "success_precision": "  precision",
    "success_recall": "  recall",
    "entity_match": "Entity match",
    "response_bleu": "Response BLEU",
    "em": "Exact match of rewrites",
    "bleu": "BLEU of rewrites",
    "resolution_f1": "Resolution F1",
}


def evaluate_dialogues(
    model: DialogueModel, data: str, split: str, beam: int | None, as_json: bool
) -> None:
    dialogues = read_dialogues(version_of(data), split)
    database, ontology = read_domain()
    predictions = list(predict(model, dialogues, database, beam))
    scores = score_dialogues(predictions, ontology)
    if as_json:
        print(json_line({"data": data, "split": split, "turns": len(predictions), **scores}))
        return
    print(f"{data} ({split}): {len(dialogues):,} dialogues, {len(predictions):,} turns\n")
    for metric, name in _NAMES.items():
        if (score := scores.get(metric)) is not None:
            print(f"{name:30}{score:7.1f}")
