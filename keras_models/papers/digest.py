"""Names a run by its data and settings, for its checkpoint."""

import hashlib
from collections import namedtuple
from typing import Any

from keras_models.spec import Calibration, Decoding, ModelSpec, Sizes, WindowLimits
from keras_models.training.recipes import Schedule

_FIELDS = {ModelSpec: 8, Sizes: 5, WindowLimits: 6, Decoding: 4, Calibration: 4, Schedule: 9}
"""How many leading fields the papers' models use. Counting the resolver's later ones would give a
run another name in each release, and its checkpoint would not resume."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(_used(parts)).encode()).hexdigest()


def _used(value: Any) -> Any:
    kind = type(value)
    if kind is tuple:
        return tuple(map(_used, value))
    if kind not in _FIELDS:
        return value
    names = list(kind.__annotations__)[: _FIELDS[kind]]
    return namedtuple(kind.__name__, names)(*(_used(getattr(value, name)) for name in names))
