"""GECOR's first release from Python, text in and text out."""

import sys
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location

from benchmarks.peers import Prepare


def load(package: str) -> Prepare:
    # By its folder and under another name, or the installed release would be found first.
    spec = spec_from_file_location("first_release", f"{package}/__init__.py")
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    resolver = module.load()
    return lambda turn: partial(resolver.resolve, turn.utterance, turn.history)
