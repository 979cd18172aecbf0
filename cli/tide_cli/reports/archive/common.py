"""What every report on a card world shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tide.archive.bots.playing import Loop, Stall
from tide.archive.engine.state import LossCause
from tide.archive.forecast.summary import Forecast
from tide.archive.limits import PILE_CARDS
from tide.archive.reading.shipped import PRESET
from tide.archive.world import World
from tide.common.statistics import Estimate
from tide.common.wording import counted, listed, percent, share
from tide_cli.render.blocks import Amount, Bars

_POLICIES = {
    "greedy": "greedy (a few sensible habits, and no looking ahead)",
    "search": "search (tries each move in imagined games)",
    "random": "random (every legal action is as likely as any other)",
}
LOSS_CAUSES: dict[LossCause, str] = {
    "hp": "out of hp",
    "noPlayerCards": "no player card was drawn",
    "exhausted": "nothing left to draw, play or discard",
    "worldLivelock": "no hazard left, so no way to win",
}


@dataclass(frozen=True)
class OpenedCards:
    """A world, and how it was asked for. `path` is None for the preset."""

    world: World
    path: str | None
    threat: str | None
    starter: str | None = None
    settings: tuple[str, ...] = ()
    lost_passive: bool = False

    @property
    def source(self) -> str:
        return PRESET if self.path is None else self.path

    @property
    def options(self) -> list[str]:
        """The words that open this world again."""
        given = [("--world", self.path), ("--threat", self.threat), ("--starter", self.starter)]
        given += [("--set", setting) for setting in self.settings]
        return [word for flag, value in given if value for word in (flag, value)]

    @property
    def described(self) -> str:
        words = f"{PRESET} preset" if self.path is None else self.path
        chosen = {"threat": self.threat, "starter": self.starter}
        if choices := ", ".join(f"{what}: {name}" for what, name in chosen.items() if name):
            words += f" ({choices})"
        edits = [*self.settings, "no passive"] if self.lost_passive else self.settings
        return f"{words} with {listed(edits)}" if edits else words

    def beside(self, base: "OpenedCards") -> str:
        """A variant's short name: its own edits, if it is the base with some."""
        edits = [*self.settings[len(base.settings) :], *(["no passive"] * self.lost_passive)]
        return listed(edits) if edits and self.path == base.path else self.described

    def json(self) -> dict[str, object]:
        return {"world": self.source, "starter": self.starter, "set": self.settings}


def short_names(worlds: Sequence[OpenedCards]) -> list[str]:
    """The worlds' names for a table: their ids, if those tell them apart."""
    ids = [opened.world.id for opened in worlds]
    return ids if len(set(ids)) == len(ids) else [opened.source for opened in worlds]


def shared_choices(worlds: Sequence[OpenedCards]) -> list[tuple[str, str]]:
    """The facts on --starter and --set, which apply to each of several worlds."""
    chosen = [("Starter", worlds[0].starter or ""), ("Set", ", ".join(worlds[0].settings))]
    return [fact for fact in chosen if fact[1]]


def interval(rate: Estimate) -> str:
    return f"{share(rate.low)} to {share(rate.high)}"


def win_rates(title: str, forecasts: Iterable[tuple[str, Forecast]]) -> Bars:
    """A chart of some named forecasts' win rates."""
    rates = ((name, forecast.win_rate) for name, forecast in forecasts)
    amounts = [Amount(name, rate.value, share(rate.value), rate[1:]) for name, rate in rates]
    return Bars(title, "Games won", amounts, percent)


def player_words(forecast: Forecast) -> str:
    """The player's name, to open a sentence."""
    mistakes = f" with {100 * forecast.mistakes:g}% mistakes" if forecast.mistakes else ""
    return f"The {forecast.policy} policy{mistakes}"


def games_words(forecast: Forecast) -> str:
    first, last = forecast.seeds
    seeds = f"seed {first}" if first == last else f"seeds {first} to {last}"
    cap = counted(forecast.action_cap, "action")
    return f"{forecast.games:,} ({seeds}), each capped at {cap}"


def terms(forecast: Forecast) -> list[tuple[str, str]]:
    policy = _POLICIES[forecast.policy]
    if forecast.mistakes:
        policy += f", but {100 * forecast.mistakes:g}% of its moves are random"
    return [("Policy", policy), ("Games", games_words(forecast))]


def card_names(cards: Sequence[str], world: World) -> str:
    return listed(map(world.name_of, cards))


def loop_words(loop: Loop, world: World) -> str:
    gains = {"hp": loop.hp_gained, "energy": loop.energy_gained}
    gained = [f"{amount} {meter}" for meter, amount in gains.items() if amount > 0]
    words = f"{card_names(loop.cards, world)} kept coming back to be played again"
    return f"{words}, for {listed(gained)} before the bot left off" if gained else words


def act_name(world: World, act: int) -> str:
    name = world.acts[act].name
    return f"act {act + 1}, {name}" if name else f"act {act + 1}"


def stall_words(stall: Stall, world: World) -> str:
    cards = card_names(stall.cards, world)
    if stall.kind == "endlessTurn":
        return f"an endless turn, looping {cards}"
    why = {
        "unfinished": "still going",
        "pileOverLimit": f"a pile passed {PILE_CARDS:,} cards",
        "endlessEffect": "a hook kept setting itself off",
    }[stall.kind]
    return f"{why}, holding {cards}" if stall.cards else why
