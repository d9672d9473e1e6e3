"""The state of training after an epoch, as a NumPy archive."""

import io
import json
from dataclasses import dataclass, field
from pathlib import Path

import keras
import numpy as np

from gecor_infer import InputError
from gecor_infer.files import atomic_write
from keras_models.models.network import Network

FORMAT_VERSION = 1


@dataclass
class Progress:
    epochs: int = 0
    best_epoch: int = 0
    best_score: float = -1.0
    best: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str
    """A digest of the data and the settings, so that one run never continues another."""

    def save(self, network: Network, progress: Progress) -> None:
        header = vars(progress) | {"best": None, "format_version": FORMAT_VERSION, "run": self.run}
        arrays = {name: keras.ops.convert_to_numpy(v) for name, v in _variables(network).items()}
        arrays |= {f"best/{name}": tensor for name, tensor in progress.best.items()}
        with atomic_write(self.path) as file:
            np.savez(file, header=json.dumps(header), **arrays)

    def restore(self, network: Network) -> Progress:
        """Leaves the network as it is if there is no checkpoint."""
        if not self.path.exists():
            return Progress()
        content = io.BytesIO(self.path.read_bytes())
        try:
            with np.load(content) as archive:
                arrays = dict(archive)
            header = json.loads(arrays["header"].item())
            self._check(header)
            for name, variable in _variables(network).items():
                variable.assign(arrays[name])
            kept = network.tensors() if header["best_epoch"] else ()
            best = {name: arrays[f"best/{name}"] for name in kept}
            return Progress(header["epochs"], header["best_epoch"], header["best_score"], best)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # A damaged archive raises errors of a dozen kinds.
            raise InputError(f"{self.path} is damaged; delete it to start again") from error

    def _check(self, header: dict) -> None:
        if header["format_version"] > FORMAT_VERSION:
            raise InputError(f"{self.path} is from a newer release; upgrade gecor to resume it")
        if header["run"] != self.run:
            raise InputError(
                f"{self.path} is from a run with other data or settings; "
                "repeat that command to resume it, or delete the file to start again"
            )


def _variables(network: Network) -> dict[str, keras.Variable]:
    optimizer = network.optimizer
    variables = {"iterations": optimizer.iterations}
    # AdamW holds its step count and its rate, then two moments for each weight.
    moments = optimizer.variables[2:]
    for weight in network.trainable_weights:
        prefix = weight.path.replace("/", "_")
        first, second = (m for m in moments if m.name.rpartition("_")[0] == prefix)
        variables |= {f"weight/{weight.name}": weight}
        variables |= {f"momentum/{weight.name}": first, f"velocity/{weight.name}": second}
    return variables
