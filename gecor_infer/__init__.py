"""Rewrites a conversational turn so that it stands on its own.

>>> import gecor_infer
>>> resolver = gecor_infer.load()
>>> resolver.resolve("How tall is it?", ["What is the Shard?", "A skyscraper in London."]).text
'How tall is the Shard?'
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if find_spec(f"{__name__}._engine") is None:
    # Python started in a checkout finds this source folder first, and the engine is installed
    # elsewhere.
    from pkgutil import extend_path

    __path__ = extend_path(__path__, __name__)

from .errors import GecorError, InputError, ModelError
from .resolver import Resolver, load
from .results import Alternative, Edit, Result, Source, Term

if TYPE_CHECKING:
    from .agent.agent import Agent, AgentTurn, load_agent

__all__ = [
    "Agent",
    "AgentTurn",
    "Alternative",
    "Edit",
    "GecorError",
    "InputError",
    "ModelError",
    "Resolver",
    "Result",
    "Source",
    "Term",
    "load",
    "load_agent",
]


def __getattr__(name: str) -> object:
    """The agent is imported on first use, so that a program that only resolves starts sooner."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .agent import agent

    return getattr(agent, name)
