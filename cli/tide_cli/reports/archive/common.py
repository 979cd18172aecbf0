"""What every report on a card world shares."""

from dataclasses import dataclass

from tide.archive.engine.state import LossCause
from tide.archive.forecast.outcome import Stall
from tide.archive.limits import PILE_CARDS
from tide.archive.reading.shipped import PRESET
from tide.archive.world import World
from tide.common.wording import listed
from tide_cli.render.shell import command_line

LOSS_CAUSES: dict[LossCause, str] = {
    "hp": "out of hp",
    "noPlayerCards": "no player card was drawn",
    "exhausted": "nothing left to draw, play or discard",
    "worldLivelock": "no hazard left to lead out",
}


@dataclass(frozen=True)
class Opened:
    """A world, and how it was asked for. `path` is None for the preset."""

    world: World
    path: str | None
    threat: str | None
    lost_passive: bool = False

    @property
    def source(self) -> str:
        return PRESET if self.path is None else self.path

    @property
    def options(self) -> str:
        return world_options(self.path, self.threat)

    @property
    def described(self) -> str:
        name = f"{PRESET} preset" if self.path is None else self.path
        threat = f" (threat: {self.threat})" if self.threat else ""
        return name + threat + (" with no passive" if self.lost_passive else "")


def world_options(path: str | None, threat: str | None) -> str:
    """These two as they would be typed, with a space before each."""
    given = {"--world": path, "--threat": threat}
    return "".join(f" {flag} {command_line([value])}" for flag, value in given.items() if value)


def act_name(world: World, act: int) -> str:
    name = world.acts[act].name
    return f"act {act + 1}, {name}" if name else f"act {act + 1}"


def stall_words(stall: Stall, world: World) -> str:
    cards = listed(map(world.name_of, stall.cards))
    if stall.kind == "endlessTurn":
        return f"an endless turn, looping {cards}"
    why = "still going" if stall.kind == "unfinished" else f"a pile passed {PILE_CARDS:,} cards"
    return f"{why}, holding {cards}" if stall.cards else why
