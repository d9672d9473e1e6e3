"""Running the installed `gecor` command, and a stand-in for a resolver with known answers."""

import subprocess
import sysconfig
from pathlib import Path

from gecor_infer import Result

GECOR = str(Path(sysconfig.get_path("scripts"), "gecor"))
MODEL = str(Path(__file__).with_name("fixtures") / "v1/span.gguf")


def gecor(*arguments, stdin="", **keywords):
    done = subprocess.run(
        [GECOR, *map(str, arguments)],
        input=stdin,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=120,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | keywords,
    )
    assert "Traceback" not in done.stderr
    return done


def error_line(done):
    """The only thing that a failed command said."""
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith("Error: ")
    return line


class ScriptedResolver:
    """Answers each utterance with the text and confidence given for it."""

    def __init__(self, answers):
        self.answers = answers

    def resolve_batch(self, items, min_confidence=0.5):
        return [self._resolve(utterance, min_confidence) for utterance, _ in items]

    def _resolve(self, utterance, min_confidence):
        text, confidence = self.answers[utterance]
        if confidence < min_confidence:
            return Result(utterance, False, confidence, [], [], "low_confidence")
        return Result(text, text != utterance, confidence, [], [], None)
