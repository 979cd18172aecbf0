"""The Tidal Archive card world: its rules, its files, and forecasts of how it plays.

>>> from tide import archive
>>> state, events = archive.start(archive.preset(), seed=1)
>>> archive.step(state, archive.EndTurn()).state.turn
2
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tide.archive import events
    from tide.archive.bots.player import Policy
    from tide.archive.engine.actions import (
        Action,
        ChooseBoon,
        DiscardHazard,
        EndTurn,
        IllegalActionError,
        PlayCard,
        Refusal,
    )
    from tide.archive.engine.game import Step, start, step
    from tide.archive.engine.legal import legal_actions
    from tide.archive.engine.state import State, View
    from tide.archive.events import Event
    from tide.archive.forecast.comparison import compare
    from tide.archive.forecast.difference import Difference
    from tide.archive.forecast.ladder import Ladder, ladder
    from tide.archive.forecast.outcome import Outcome
    from tide.archive.forecast.simulation import simulate
    from tide.archive.forecast.summary import Forecast
    from tide.archive.forecast.worth import Worth, worth
    from tide.archive.reading.loading import load, preset
    from tide.archive.world import World
    from tide.common.statistics import Estimate

__all__ = [
    "Action",
    "ChooseBoon",
    "Difference",
    "DiscardHazard",
    "EndTurn",
    "Estimate",
    "Event",
    "Forecast",
    "IllegalActionError",
    "Ladder",
    "Outcome",
    "PlayCard",
    "Policy",
    "Refusal",
    "State",
    "Step",
    "View",
    "World",
    "Worth",
    "compare",
    "events",
    "ladder",
    "legal_actions",
    "load",
    "preset",
    "simulate",
    "start",
    "step",
    "worth",
]

# Loaded on first use, so that reading `tide.archive.limits` does not cost the whole engine.
_HOMES = {
    "engine.actions": (
        "Action",
        "ChooseBoon",
        "DiscardHazard",
        "EndTurn",
        "IllegalActionError",
        "PlayCard",
        "Refusal",
    ),
    "events": ("Event",),
    "engine.game": ("Step", "start", "step"),
    "engine.legal": ("legal_actions",),
    "engine.state": ("State", "View"),
    "bots.player": ("Policy",),
    "forecast.comparison": ("compare",),
    "forecast.difference": ("Difference",),
    "forecast.ladder": ("Ladder", "ladder"),
    "forecast.outcome": ("Outcome",),
    "forecast.simulation": ("simulate",),
    "forecast.summary": ("Forecast",),
    "forecast.worth": ("Worth", "worth"),
    "reading.loading": ("load", "preset"),
    "world": ("World",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "Estimate":
            return import_module("tide.common.statistics").Estimate
        if name == "events":
            return import_module(f"{__name__}.events")
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
