"""gecor train"""

from pathlib import Path

import click

from gecor_infer.files import ReadOptions, check_writable
from gecor_infer.files.atomic import is_same_file
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.spec import DIALOGUE_MODELS

from .backend import start_keras
from .options import reading_options

ARCHITECTURES = ("span", "copy", "gated-copy", "seq2seq", *DIALOGUE_MODELS)

_FILE = click.Path(path_type=Path)


@click.command()
@click.option("--data", required=True, metavar="DATA", help="A file with rewrites, or a known set.")
@click.option("--out", required=True, type=_FILE, metavar="FILE", help="The model to write.")
@click.option(
    "--from",
    "base",
    type=_FILE,
    metavar="FILE",
    help="The model to fine-tune.  [default: the bundled model]",
)
@click.option(
    "--arch",
    type=click.Choice(ARCHITECTURES),
    help="Train this from scratch; span is the one to use. multitask and tscp are for agents.",
)
@click.option(
    "--vectors",
    type=_FILE,
    metavar="FILE",
    help="With --arch: word vectors in GloVe's text format.",
)
@click.option(
    "--epochs",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Passes over the data.  [default: by its size]",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    metavar="N",
    show_default=True,
    help="For the split and for training.",
)
@click.option("--float32", is_flag=True, help="Write float32 weights, not int8.")
@reading_options
def train(
    data: str,
    out: Path,
    base: Path | None,
    arch: str | None,
    vectors: Path | None,
    epochs: int | None,
    seed: int,
    float32: bool,
    reading: ReadOptions,
) -> None:
    """Fine-tune a model on your turns, or train a new one.

    Each user turn needs its "rewrite"; a complete turn's rewrite is the turn itself. Some
    conversations are held out to score the model. If training is interrupted, the same command
    resumes it.

    \b
    gecor train --data turns.csv --out mine.gguf
    gecor train --data chinese.jsonl --out chinese.gguf --arch span
    """
    if arch and base:
        raise click.UsageError("--arch trains from scratch and --from fine-tunes; give only one")
    if vectors and not arch:
        raise click.UsageError("--vectors needs --arch: a trained model has its own")
    if any(given and is_same_file(given, out) for given in (data, vectors)):
        raise click.UsageError(f"--out would overwrite the input {out}")
    check_writable(out)
    start_keras()
    if arch in DIALOGUE_MODELS:
        from keras_models.papers.restaurants import read_dialogues, read_domain, version_of

        splits = [read_dialogues(version_of(data), split) for split in ("train", "validation")]

        from keras_models.papers.dialogue.training import DialogueJob, train_dialogue

        talk = DialogueJob(
            arch, splits[0], splits[1], read_domain(), out, epochs, seed, not float32, vectors
        )
        click.echo(f"New model: {train_dialogue(talk)}\nWrote {click.format_filename(out)}")
        return

    from keras_models.datasets.load import credits_for, load_examples
    from keras_models.training.split import training_split

    examples, held_out = training_split(data, load_examples(data, "train", reading), seed)

    from keras_models.training.train import Job, fine_tune, train_new

    job = Job(examples, held_out, out, epochs, seed, not float32, credits_for(data))
    check_writable(job.checkpoint)
    report = train_new(job, arch, vectors) if arch else fine_tune(job, base or Path(BUNDLED_MODEL))
    click.echo("\n".join([*report, f"Wrote {click.format_filename(out)}"]))
