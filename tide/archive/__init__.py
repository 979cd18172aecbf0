"""The Tidal Archive card world: its rules, its files, and forecasts of how it plays.

>>> from tide import archive
>>> state, events = archive.start(archive.preset(), seed=1)
>>> archive.step(state, archive.EndTurn()).state.turn
2
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tide.archive.engine.actions import (
        ChooseBoon,
        DiscardHazard,
        EndTurn,
        IllegalActionError,
        PlayCard,
        Refusal,
    )
    from tide.archive.engine.game import start, step
    from tide.archive.engine.state import State
    from tide.archive.forecast.simulation import simulate
    from tide.archive.forecast.summary import compare
    from tide.archive.reading.loading import load, preset
    from tide.archive.world import World

__all__ = [
    "ChooseBoon",
    "DiscardHazard",
    "EndTurn",
    "IllegalActionError",
    "PlayCard",
    "Refusal",
    "State",
    "World",
    "compare",
    "load",
    "preset",
    "simulate",
    "start",
    "step",
]

# Loaded on first use, so that reading `tide.archive.rules` does not cost the whole engine.
_HOMES = (
    "world",
    "engine.actions",
    "engine.game",
    "reading.loading",
    "forecast.summary",
    "forecast.simulation",
)

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
        globals()[name] = next(getattr(home, name) for home in modules if hasattr(home, name))
        return globals()[name]
