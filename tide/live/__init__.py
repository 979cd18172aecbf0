"""The rules of a running game, as pure functions that a host calls and a port can copy."""

from tide.live.clocks import host_time, visual_time
from tide.live.eviction import Eviction, evictions, grace_ends
from tide.live.saves import (
    DiffKey,
    SaveError,
    Visit,
    can_harvest,
    dump_diffs,
    load_diffs,
    reconcile,
)
from tide.live.transitions import Transition, transitions
from tide.live.updates import Update, receive_update
from tide.live.view import SocketView, player_view

__all__ = [
    "DiffKey",
    "Eviction",
    "SaveError",
    "SocketView",
    "Transition",
    "Update",
    "Visit",
    "can_harvest",
    "dump_diffs",
    "evictions",
    "grace_ends",
    "host_time",
    "load_diffs",
    "player_view",
    "receive_update",
    "reconcile",
    "transitions",
    "visual_time",
]
