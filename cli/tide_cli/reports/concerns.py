"""Harm, as `diff`, `plan`, `tune`, `recurrence` and `validate` show it."""

from collections.abc import Iterator, Sequence
from datetime import UTC

from tide.common.wording import percent
from tide.config.world import World
from tide.planning.asking.clocks import WallClock
from tide.planning.changes.concerns import CONCERNS, Acceptance, Concern
from tide.planning.waits.saves import AcrossSaves
from tide_cli.render.blocks import (
    Block,
    Code,
    Column,
    Facts,
    Heading,
    Table,
    Text,
    at_most,
    numbers,
)
from tide_cli.render.shell import command_line


def concern_blocks(concerns: Sequence[Concern], accepted: Sequence[Concern]) -> Iterator[Block]:
    facts = [(CONCERNS[concern.kind].label, concern.message) for concern in concerns]
    facts += [("Accepted", concern.message) for concern in accepted]
    shown, more = at_most(facts, "concern")
    if shown:
        yield Facts(shown)
    yield from more


def accepting(lines: Sequence[Acceptance]) -> str:
    """The lines to paste, each under a comment that says where."""
    return "".join(f"# To accept this harm, put in change {n + 1}:\n{toml}" for n, toml in lines)


def saves_table(world: World, saves: AcrossSaves) -> Iterator[Block]:
    """A row for each change: the shares of saves that it harms, and the longest wait."""
    spell = world.units.spell

    def cell(share: float, may: bool) -> str:
        return percent(share) if share else "none seen" if may else "none"

    shown, more = at_most(saves.changes, "change")
    titles = numbers("Cut unwarned", "Past the promise", "Longest seen", "At most")
    rows = [
        (
            str(each.change + 1),
            cell(each.cut_share, each.limits.may_cut),
            cell(each.promise_share, each.limits.may_break),
            spell(each.longest) if each.longest else "-",
            spell(each.limits.at_most) if each.limits.at_most else "-",
        )
        for each in shown
    ]
    yield Heading("Across all saves")
    yield Table([Column("Change"), *titles], rows)
    if saves.counts_only_new_harm:
        yield Text("These count only harm that the edit adds. `tide validate` has it all.", "dim")
    yield from more


def worst_save(world: World, saves: AcrossSaves, arguments: Sequence[str]) -> Iterator[Block]:
    """The worst save that was seen, and the command that shows it in the world of `arguments`."""
    worst = saves.most_harmful and saves.most_harmful.worst
    if not worst or not (worst.land or worst.cut):
        return
    spell, clock = world.units.spell, WallClock(world.origin, UTC)
    save = ["--seed", worst.seed, "--created", clock.option(worst.created)]
    save += ["--late", spell(worst.late)]
    if worst.cut_docks is not None and not worst.over:
        told = f"a land leaves {spell(worst.cut)} early"
        shown = ["--at", clock.option(worst.cut_docks), "--next", 3]
    else:
        told = f"{world.label(worst.land or '')} takes {spell(worst.wait)} to come back"
        shown = ["--at", clock.option(worst.docks or 0), "--land", worst.land, "--next", 2]
    yield Text(f"In the worst save that was sampled, {told}:")
    yield Code(command_line(["tide", "forecast", *arguments, *save, *shown]), "sh")
