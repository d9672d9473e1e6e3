"""Made-up dialogues in the layout of bAbI. Running this file trains missing responder fixtures."""

import tempfile
from pathlib import Path
from random import Random

from tiny_models import model_path

from keras_models.export.model_file import to_bytes
from keras_models.papers.disfluency.training import responder_spec, train_responder
from keras_models.spec import RESPONDERS, Sizes
from keras_models.training.recipes import Schedule

VALUES = (("thai", "french"), ("rome", "paris"), ("two", "six"), ("cheap", "moderate"))


def booking(rng):
    """A fluent dialogue, and the same with one restart, one hesitation and maybe a correction."""
    food, city, party, price = map(rng.choice, VALUES)
    slip = rng.choice([f"{other} no " for other in VALUES[1] if other != city] + [""])
    replies = (
        "go ahead",
        "how many and how dear",
        "ok let me look into some options for you",
        f"api_call {food} {city} {party} {price}",
    )
    fluent = "evening", f"{food} food in {city}", f"{party} of us at a {price} place", "<SILENCE>"
    said = (
        "evening uhm yeah evening",
        f"{food} food in {slip}{city}",
        f"well {fluent[2]}",
        fluent[3],
    )
    return list(zip(fluent, replies, strict=True)), list(zip(said, replies, strict=True))


def bookings(count, seed=0):
    """The fluent ones, and the disfluent ones."""
    rng = Random(seed)
    return tuple(zip(*(booking(rng) for _ in range(count)), strict=True))


def write_corpora(folder, count):
    for seed, part in enumerate(("trn", "dev", "tst")):
        for name, dialogues in zip(("babi", "babi_plus"), bookings(count, seed), strict=True):
            blocks = (
                "".join(f"{i} {said}\t{reply}\n" for i, (said, reply) in enumerate(dialogue, 1))
                for dialogue in dialogues
            )
            (folder / name).mkdir(exist_ok=True)
            (folder / name / f"dialog-babi-task1-API-calls-{part}.txt").write_text(
                "\n".join(blocks)
            )


if __name__ == "__main__":
    fluent, _ = bookings(128)
    schedule = Schedule(50, 0.03, dropout=0.0, batch_size=16, patience=None)
    for architecture in (a for a in RESPONDERS.values() if not model_path(a).exists()):
        spec = responder_spec(architecture, Sizes(9, 19, 21), fluent)
        with tempfile.TemporaryDirectory() as folder:
            tensors = train_responder(spec, schedule, fluent, fluent[:8], Path(folder, "progress"))
        model_path(architecture).write_bytes(to_bytes(spec, tensors, int8=True))
