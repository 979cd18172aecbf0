"""Exact forecasts of a seeded tide.

>>> import tide
>>> schedule = tide.preset("mvp").schedule(seed=42)
>>> schedule.next_boundary(0)
158400
"""

from tide.config.loading import load, loads, preset
from tide.config.world import World
from tide.schedule import (
    AbsentSocket,
    DockedSocket,
    Docking,
    Round,
    Schedule,
    ScheduleError,
    Tuning,
    stable_hash,
)
from tide.source import ConfigError, Finding

__version__ = "1.0.0"

__all__ = [
    "AbsentSocket",
    "ConfigError",
    "DockedSocket",
    "Docking",
    "Finding",
    "Round",
    "Schedule",
    "ScheduleError",
    "Tuning",
    "World",
    "load",
    "loads",
    "preset",
    "stable_hash",
]
