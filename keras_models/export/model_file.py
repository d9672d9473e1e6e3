"""Writing and reading the GGUF file that docs/model-format.md describes."""

import tempfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import gguf
import numpy as np

import gecor_infer
from keras_models.credits import Credit, licence_of
from keras_models.spec import Calibration, Decoding, ModelSpec, Sizes, WindowLimits

FORMAT_VERSION = 2

Tensors = Mapping[str, np.ndarray]

_GROUPS: dict[str, Any] = {
    "size": Sizes,
    "window": WindowLimits,
    "decoding": Decoding,
    "calibration": Calibration,
}
_LISTS = ("vocabulary", "function_words", "common_words")


def quantise(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Int8 values in -127 to 127, and a scale for each row."""
    scales = np.abs(matrix).max(axis=1) / np.float32(127)
    scales[scales == 0] = 1
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def to_bytes(spec: ModelSpec, tensors: Tensors, int8: bool = False) -> bytes:
    with tempfile.TemporaryDirectory() as folder:  # The writer takes only a path.
        path = Path(folder, "model.gguf")
        writer = gguf.GGUFWriter(path, "gecor")
        writer.add_uint32("gecor.format_version", FORMAT_VERSION)
        writer.add_string("gecor.architecture", spec.architecture)
        writer.add_string("gecor.encoder", spec.encoder)
        for group, kind in _GROUPS.items():
            for name, value in getattr(spec, group)._asdict().items():
                add = writer.add_uint32 if kind.__annotations__[name] is int else writer.add_float32
                add(f"gecor.{group}.{name}", value)
        for name in _LISTS:
            writer.add_array(f"gecor.{name}", getattr(spec, name))
        _add_credits(writer, spec.credits)
        for name, tensor in tensors.items():
            if int8 and tensor.ndim == 2:
                values, scales = quantise(tensor)
                writer.add_tensor(name, values)
                writer.add_tensor(f"{name}.scale", scales)
            else:
                writer.add_tensor(name, np.ascontiguousarray(tensor, np.float32))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        body = path.read_bytes()
    return body + zlib.crc32(body).to_bytes(4, "little")


def _add_credits(writer: gguf.GGUFWriter, credits: Sequence[Credit]) -> None:
    """The writer leaves out a key whose text is empty."""
    writer.add_license(licence_of(credits))
    writer.add_dataset_count(len(credits))
    for number, credit in enumerate(credits):
        for field, text in credit._asdict().items():
            writer.add_string(f"general.dataset.{number}.{field}", text)


def read_model(
    path: Path, load: Callable[[Path], object] = gecor_infer.load
) -> tuple[ModelSpec, Tensors]:
    """Weights come back as float32. Raises `ModelError`."""
    load(path)  # The engine's checks stand guard for the reader below.
    reader = gguf.GGUFReader(path)
    values = {name.removeprefix("gecor."): f.contents() for name, f in reader.fields.items()}
    fields: dict[str, Any] = {name: tuple(values.get(name, ())) for name in _LISTS}
    for group, kind in _GROUPS.items():
        # A field that is newer than the file keeps its default.
        stored = (name for name in kind._fields if f"{group}.{name}" in values)
        fields[group] = kind(**{name: values[f"{group}.{name}"] for name in stored})
    fields["encoder"] = values.get("encoder", ModelSpec.encoder)
    tensors = {tensor.name: np.array(tensor.data, np.float32) for tensor in reader.tensors}
    for name in [name for name in tensors if f"{name}.scale" in tensors]:
        tensors[name] *= tensors.pop(f"{name}.scale")[:, None]
    fields["credits"] = _read_credits(values)
    return ModelSpec(values["architecture"], **fields), tensors


def _read_credits(values: Mapping[str, Any]) -> tuple[Credit, ...]:
    """The engine does not check these keys, so neither their count nor their types are trusted."""
    credits: list[Credit] = []
    while (prefix := f"general.dataset.{len(credits)}") + ".name" in values:
        credits.append(Credit(*(str(values.get(f"{prefix}.{key}", "")) for key in Credit._fields)))
    return tuple(credits)
