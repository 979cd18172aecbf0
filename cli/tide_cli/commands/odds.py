from typing import Annotated

from typer import Option

import tide
from tide_cli.commands.asking import Asking
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.options import WhenOptions, number_option, text_option
from tide_cli.reports.odds import OddsReport


def odds(
    *,
    named: WorldOptions,
    wait: Annotated[
        str | None, text_option("--wait", "DURATION", "The chance of a wait longer than this.")
    ] = None,
    land: Annotated[str | None, text_option("--land", "LAND", "Only this land's waits.")] = None,
    away: Annotated[
        bool, Option("--away", help="Count a wait from the land's leaving, not its docking.")
    ] = False,
    together: Annotated[
        list[str] | None, text_option("--together", "A,B", "How often two lands are both in.")
    ] = None,
    collect: Annotated[
        list[str] | None,
        text_option("--collect", "A,B,...", "How long until each of these, or all, has been in."),
    ] = None,
    fairness: Annotated[
        bool, Option("--fairness", help="Whether each land takes each place in a round equally.")
    ] = False,
    seed: Annotated[
        str | None, text_option("--seed", "SEED", "Find a pair's next meeting under this seed.")
    ] = None,
    seeds: Annotated[
        int | None, number_option("--seeds", "N", "Sample seeds 1 to N, for a narrower interval.")
    ] = None,
    player: Annotated[
        str | None, text_option("--player", "NAME", "Count only what this player can catch.")
    ] = None,
    audience: AudienceOptions,
    jobs: options.Jobs = None,
    vary: options.Vary = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show the chance of a long wait, of a pair, and of a full set.

    \b
    Examples:
      tide odds
      tide odds --preset mvp --wait 10d
      tide odds --together tin-highlands,ash-reef --seed 42
      tide odds tide.toml --collect all --player weekender
    """
    Asking(named, vary, when, to.choose(named.path, *audience.paths)).show(
        "seeds",
        OddsReport,
        tide.odds,
        seed=seed,
        at=when.at,
        wait=wait,
        land=land,
        away=away,
        together=",".join(together) if together else None,
        collect=",".join(collect) if collect else None,
        fairness=fairness,
        player=player,
        seeds=seeds,
        jobs=jobs,
        **audience.read(),
        **when.keywords,
    )
