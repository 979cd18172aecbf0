"""Plain words for a round, and for a stay that is not whole."""

from tide.config.world import World
from tide.schedule import Docking
from tide.schedule.stays import stay_of
from tide_cli.reports.common import change_names


def round_name(world: World, epoch: int, number: int) -> str:
    """Rounds below 0 deal only the lands that are already in as the schedule starts."""
    name = "opening deal" if number < 0 else f"round {number}"
    return f"{name} after {_opener(world, epoch)}" if epoch else name


def cut_reasons(world: World, docking: Docking, name_changes: bool = True) -> list[str]:
    """A sentence for each end of a stay that is cut short."""

    def restart(epoch: int) -> str:
        cause = f" with {_opener(world, epoch)}" if name_changes else ""
        return f"the schedule restarts{cause}"

    reasons = []
    if docking.index < 0:
        start = restart(docking.epoch) if docking.epoch else "the world opens"
        reasons.append(f"A short stay: it is already part-way through when {start}.")
    if docking.cut and stay_of(world.epochs, docking).time_lost > 0:
        reasons.append(f"A short stay: it leaves early, when {restart(docking.epoch + 1)}.")
    return reasons


def _opener(world: World, epoch: int) -> str:
    return change_names(world.epochs[epoch].periods[0])
