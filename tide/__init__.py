"""Exact forecasts of a seeded tide: one function for each question that a designer asks.

>>> import tide
>>> found = tide.forecast(tide.preset("mvp"), seed=42, at="2027-01-01", next=2)
>>> [docking.land for docking in found]
['tin-highlands', 'kelp-forest']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tide.common.stopping import Interrupted, WorkerLostError
from tide.config.world import World, load, loads, preset
from tide.schedule import (
    AbsentSocket,
    DockedSocket,
    Docking,
    QuestionError,
    Round,
    Schedule,
    ScheduleError,
    Tuning,
    stable_hash,
)
from tide.source import ConfigError, Finding

if TYPE_CHECKING:
    from tide.config.export import Export, export
    from tide.planning.changes.diff import diff
    from tide.planning.changes.verdict import Diff
    from tide.planning.contract.pacing import Pacing, pacing
    from tide.planning.coverage import Coverage, coverage
    from tide.planning.dockings.forecast import Forecast
    from tide.planning.forecasting import forecast
    from tide.planning.plans.answer import Plans
    from tide.planning.plans.plan import plan
    from tide.planning.players.logs.reading import PlayLog, read_sessions
    from tide.planning.seeds.find import FoundSeeds, find_seeds
    from tide.planning.tuning.tune import Tuned, tune
    from tide.planning.waits.odds.answer import Odds
    from tide.planning.waits.odds.odds import odds
    from tide.planning.waits.recurrence import Recurrence, recurrence
    from tide.varying.answer import Varied
    from tide.varying.vary import vary

__version__ = "1.2.0"

__all__ = [
    "AbsentSocket",
    "ConfigError",
    "Coverage",
    "Diff",
    "DockedSocket",
    "Docking",
    "Export",
    "Finding",
    "Forecast",
    "FoundSeeds",
    "Interrupted",
    "Odds",
    "Pacing",
    "Plans",
    "PlayLog",
    "QuestionError",
    "Recurrence",
    "Round",
    "Schedule",
    "ScheduleError",
    "Tuned",
    "Tuning",
    "Varied",
    "WorkerLostError",
    "World",
    "coverage",
    "diff",
    "export",
    "find_seeds",
    "forecast",
    "load",
    "loads",
    "odds",
    "pacing",
    "plan",
    "preset",
    "read_sessions",
    "recurrence",
    "stable_hash",
    "tune",
    "vary",
]

# A question is imported when it is first asked for, so that `import tide` stays light.
_QUESTIONS = {
    "config.export": ("export", "Export"),
    "planning.changes.diff": ("diff", "Diff"),
    "planning.contract.pacing": ("pacing", "Pacing"),
    "planning.forecasting": ("forecast", "Forecast"),
    "planning.coverage": ("coverage", "Coverage"),
    "planning.plans.plan": ("plan", "Plans"),
    "planning.players.logs.reading": ("read_sessions", "PlayLog"),
    "planning.seeds.find": ("find_seeds", "FoundSeeds"),
    "planning.tuning.tune": ("tune", "Tuned"),
    "planning.waits.odds.odds": ("odds", "Odds"),
    "planning.waits.recurrence": ("recurrence", "Recurrence"),
    "varying.vary": ("vary", "Varied"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _QUESTIONS.items():
            if name in names:
                return getattr(import_module(f"tide.{module}"), name)
        raise AttributeError(f"module 'tide' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
