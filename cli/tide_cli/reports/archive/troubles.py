"""The games that a bot did not simply play out: loops, ruts and caps."""

from collections.abc import Iterator

from tide.archive.forecast.summary import Forecast
from tide.archive.limits import DEFAULT_ACTION_CAP
from tide_cli.render.blocks import Block, Code, Column, Table, Text
from tide_cli.render.shell import command_line
from tide_cli.reports.archive.common import Opened, card_names, numbers, stall_words

_SEEDS_SHOWN = 3
_KINDS_SHOWN = 3


def troubles(
    opened: Opened, forecast: Forecast, title: str = "Unusual games", *, advise: bool = True
) -> Iterator[Block]:
    world = opened.world
    loops: dict[str, list[int]] = {}
    stalls: dict[str, list[int]] = {}
    for game in forecast.outcomes:
        if game.loop:
            words = f"Exploit: a loop of {card_names(game.loop.cards, world)}"
            loops.setdefault(words, []).append(game.seed)
        if game.stall:
            stalls.setdefault(f"Capped: {stall_words(game.stall, world)}", []).append(game.seed)
    rows = [*_commonest(loops, "Exploit: other loops"), *_commonest(stalls, "Capped: other kinds")]
    if forecast.stuck:
        rows.append(("The bot was stuck for 5 turns", [game.seed for game in forecast.stuck]))
    if not rows:
        return
    yield Table(
        [Column(title, wrap=True), *numbers("Games"), Column("Seeds", wrap=True)],
        [(words, f"{len(seeds):,}", _some_seeds(seeds)) for words, seeds in rows],
    )
    if not advise:
        return
    if (stalls or forecast.stuck) and forecast.policy != "search":
        yield Text("Where this bot sticks, a better player may not: try --policy search.", "dim")
    if not opened.lost_passive:
        yield Code(f"To watch one: {_watch_command(opened, forecast, rows[0][1][0])}")


def _commonest(kinds: dict[str, list[int]], others: str) -> list[tuple[str, list[int]]]:
    rows = sorted(kinds.items(), key=lambda kind: -len(kind[1]))
    if len(rows) <= _KINDS_SHOWN + 1:
        return rows
    return [*rows[:_KINDS_SHOWN], (others, [s for _, seeds in rows[_KINDS_SHOWN:] for s in seeds])]


def _some_seeds(seeds: list[int]) -> str:
    shown = ", ".join(map(str, seeds[:_SEEDS_SHOWN]))
    return f"{shown}, ..." if len(seeds) > _SEEDS_SHOWN else shown


def _watch_command(opened: Opened, forecast: Forecast, seed: int) -> str:
    words: list[object] = ["tide", "archive", "play", "--seed", seed, "--policy", forecast.policy]
    if forecast.mistakes:
        words += ["--mistakes", forecast.mistakes]
    if forecast.action_cap != DEFAULT_ACTION_CAP:
        words += ["--max-actions", forecast.action_cap]
    return command_line([*words, *opened.options])
