"""One docking's stay: its tints, whether it is whole, and its keys in JSON."""

from functools import lru_cache

from tide.config.world import World
from tide.schedule import Docking
from tide.schedule.tuning import visible_violet


def leaves_early(world: World, docking: Docking) -> bool:
    epoch = world.epochs[docking.epoch]
    return (
        docking.end < epoch.due(docking.index) + epoch.period_of(docking.index).tuning.dock_window
    )


def tint_times(world: World, docking: Docking) -> tuple[int, int | None]:
    """When a docking's amber ends, and when its violet begins, if it stays long enough."""
    epoch = world.epochs[docking.epoch]
    tuning = epoch.period_of(docking.index).tuning
    amber, violet = _tint_offsets(
        tuning.dock_window, tuning.arrival_window_frac, tuning.drift_out_window_frac
    )
    due = epoch.due(docking.index)
    amber_ends = min(max(due + amber, docking.start), docking.end)
    return amber_ends, max(due + violet, docking.start) if due + violet < docking.end else None


@lru_cache(maxsize=64)
def _tint_offsets(window: int, arrival: float, drift_out: float) -> tuple[int, int]:
    return round(arrival * window), window - int(visible_violet(drift_out, window))


def docking_keys(docking: Docking) -> dict[str, object]:
    keys = docking._asdict()
    keys["variation_seed"] = str(docking.variation_seed)
    return keys
