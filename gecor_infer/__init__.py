"""Rewrites a conversational turn so that it stands on its own.

>>> import gecor_infer
>>> resolver = gecor_infer.load()
>>> resolver.resolve("How tall is it?", ["What is the Shard?", "A skyscraper in London."]).text
'How tall is the Shard?'
"""

from importlib.util import find_spec

if find_spec(f"{__name__}._engine") is None:
    # Python started in a checkout finds this source folder first, and the engine is installed
    # elsewhere.
    from pkgutil import extend_path

    __path__ = extend_path(__path__, __name__)

from .errors import GecorError, InputError, ModelError
from .resolver import Resolver, load
from .results import Alternative, Edit, Result, Source

__all__ = [
    "Alternative",
    "Edit",
    "GecorError",
    "InputError",
    "ModelError",
    "Resolver",
    "Result",
    "Source",
    "load",
]
