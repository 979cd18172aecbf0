"""Plain words for a round, and for a stay that is not whole."""

from tide.config.world import World
from tide.planning.dockings.stays import leaves_early
from tide.schedule import Docking
from tide_cli.reports.common import change_names


def round_name(world: World, epoch: int, number: int) -> str:
    """Rounds below 0 deal only the lands that are already in as the schedule starts."""
    name = "opening deal" if number < 0 else f"round {number}"
    return f"{name} after {_opener(world, epoch)}" if epoch else name


def cut_reasons(world: World, docking: Docking) -> list[str]:
    """A sentence for each end of a stay that is cut short."""
    reasons = []
    if docking.index < 0:
        start = "the world opens"
        if docking.epoch:
            start = f"the schedule restarts with {_opener(world, docking.epoch)}"
        reasons.append(f"A short stay: it is already part-way through when {start}.")
    if docking.cut and leaves_early(world, docking):
        change = _opener(world, docking.epoch + 1)
        reasons.append(f"A short stay: it leaves early, when the schedule restarts with {change}.")
    return reasons


def _opener(world: World, epoch: int) -> str:
    return change_names(world.epochs[epoch].periods[0])
