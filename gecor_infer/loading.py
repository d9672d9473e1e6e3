"""The one way from a path or bytes to any of the engine's kinds of model."""

import os
from typing import TypeAlias, TypeVar

from . import _engine
from .errors import ModelError

PathOrBytes: TypeAlias = str | os.PathLike[str] | bytes

Kind = TypeVar("Kind", _engine.Model, _engine.DialogueModel, _engine.Responder)


def load_as(kind: type[Kind], model: PathOrBytes) -> Kind:
    """Raises `ModelError`."""
    if isinstance(model, bytes | bytearray | memoryview):
        _engine.check_model_size(memoryview(model).nbytes)  # Before anything is copied.
        return kind.from_bytes(bytes(model))
    if not isinstance(model, str | os.PathLike):
        raise ModelError(f"a model is a path or bytes, not {type(model).__name__}")
    try:
        return kind.from_file(os.fsencode(model))
    except (ModelError, UnicodeEncodeError) as error:
        raise ModelError(f"{os.fspath(model)}: {error}") from None
