"""Check script files: python -m keras_models.corpus.check_scripts FILE... [--show N]"""

import random
from pathlib import Path

import click

from keras_models.corpus.histories import missing_words
from keras_models.corpus.script import Script, ScriptError, read_scripts


def problem(script: Script, plays: int = 8) -> str | None:
    """Why the model could not learn from the script, if it could not."""
    rng = random.Random(0)
    try:
        examples = [example for _ in range(plays) for example in script.play(rng)]
    except ScriptError as error:
        return str(error)
    for example in examples:
        if missing := missing_words(example):
            return f"{script.name}: nowhere to copy {sorted(missing)} from in {example.rewrite!r}"
    return None


@click.command(help=__doc__)
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(True, dir_okay=False, path_type=Path)
)
@click.option("--show", type=click.IntRange(0), default=0, help="Print so many conversations.")
def main(files: tuple[Path, ...], show: int) -> None:
    scripts = [script for path in files for script in read_scripts(path)]
    problems = [found for script in scripts if (found := problem(script))]
    if problems:
        print("\n".join(problems))
        raise SystemExit(1)
    rng = random.Random(0)
    played = [script.play(rng) for script in scripts]
    for examples in rng.sample(played, min(show, len(played))):
        for example in examples:
            print(
                example.utterance,
                *([] if example.utterance == example.rewrite else ["=>", example.rewrite]),
            )
        print()
    complete = [e.utterance == e.rewrite for examples in played for e in examples]
    print(f"{len(scripts)} scripts, {len(complete)} user turns, {sum(complete)} complete")


if __name__ == "__main__":
    main()
