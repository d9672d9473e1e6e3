"""The instructions for a turn and the peak memory on ARM64, counted under qemu.

PROGRAM is footprint.cpp, built for ARM64. Emulation says nothing of time.
"""

import subprocess
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import IO

import click

from benchmarks import turns
from gecor_infer.resolver import BUNDLED_MODEL

_QEMU = "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu"
_CPUS = "cortex-a53", "cortex-a76"
# Counting is slow, so it takes only so many turns, evenly spaced.
_SAMPLE = 4


def _as_input(pairs: Sequence[turns.Pair]) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115
    for utterance, history in pairs:
        file.write(
            "".join(f"{text}\0" for text in (*filter(None, history), utterance, "")).encode()
        )
    file.seek(0)
    return file


def _instructions(log: IO[bytes]) -> list[int]:
    """For each call of gecor_resolve, up to the return to main.

    qemu lists a block's instructions when it translates them, and names the block at each run.
    """
    sizes: dict[bytes, int] = {}
    counts: list[int] = []
    listed, inside = 0, False
    for line in log:
        if line.startswith(b"0x"):
            listed += 1
        elif line.startswith(b"Trace"):
            _, _, block, _, *function = line.split()
            if listed:
                sizes[block], listed = listed, 0
            if function == [b"gecor_resolve"] and not inside:
                counts.append(0)
                inside = True
            inside = inside and function != [b"main"]
            if inside:
                counts[-1] += sizes[block]
    return counts


def _measure(cpu: str, command: Sequence[str], pairs: Sequence[turns.Pair]) -> str:
    sample = pairs[:: len(pairs) // _SAMPLE][:_SAMPLE]
    logged = [*_QEMU, cpu, "-d", "in_asm,exec,nochain", *command]
    with (
        _as_input(sample) as given,
        subprocess.Popen(
            logged, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as run,
    ):
        assert run.stdout and run.stderr
        counts = _instructions(run.stderr)
        report = run.stdout.read().decode()
    if run.returncode or len(counts) != len(sample):
        raise click.ClickException(f"{' '.join(command)} did not resolve every turn under qemu")
    instruction_set, peak = report.split()
    return f"{instruction_set} | {sum(counts) / len(counts) / 1e6:.1f} | {int(peak) / 1e6:.1f}"


@click.command(help=__doc__)
@click.argument("program", type=click.Path(exists=True, dir_okay=False))
@click.option("--model", type=click.Path(exists=True, dir_okay=False), default=BUNDLED_MODEL)
def main(program: str, model: str) -> None:
    print("| Turns | Emulated core | Kernels | Million instructions a turn | Peak heap (MB) |")
    print("| --- | --- | --- | ---: | ---: |")
    for name, examples in ("Long", turns.mtrag()), ("Short", turns.camrest()):
        for cpu in _CPUS:
            figures = _measure(cpu, (program, model), turns.pairs(examples))
            print(f"| {name} | {cpu} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
