"""The scheduler: which land is docked where, from a seed and a time. Standard library only."""

from tide.common.errors import QuestionError, ScheduleError
from tide.schedule.deck import Swap
from tide.schedule.hashing import stable_hash
from tide.schedule.records import AbsentSocket, DockedSocket, Docking, Round, SocketState
from tide.schedule.schedule import Schedule, Time
from tide.schedule.tuning import Change, Tuning

__all__ = [
    "AbsentSocket",
    "Change",
    "DockedSocket",
    "Docking",
    "QuestionError",
    "Round",
    "Schedule",
    "ScheduleError",
    "SocketState",
    "Swap",
    "Time",
    "Tuning",
    "stable_hash",
]
