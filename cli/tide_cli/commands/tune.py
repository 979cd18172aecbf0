from typing import Annotated

import typer
from typer import Option

import tide
from tide.planning.tuning.tune import SCORES
from tide_cli.commands.asking import context_of
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_players
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.sessions import SessionsOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.configs import write_config
from tide_cli.output.console import tell
from tide_cli.output.destination import choose_output
from tide_cli.output.files import check_writable, refuse_to_replace, same_file
from tide_cli.output.progress import progress_line, work_and_show
from tide_cli.reports.tune import TuneReport


def tune(
    *,
    named: WorldOptions,
    windows: Annotated[
        str | None,
        options.text_option("--window", "RANGE", "Windows to try, as in 24h..60h:4h or 40h,44h."),
    ] = None,
    gaps: Annotated[str | None, options.text_option("--gap", "RANGE", "Gaps to try.")] = None,
    sockets: Annotated[
        str | None, options.text_option("--sockets", "RANGE", "Socket counts to try, as in 1..4.")
    ] = None,
    decks: Annotated[
        str | None, options.text_option("--deck", "RANGE", "Deck sizes to try.")
    ] = None,
    hours: Annotated[
        str | None,
        options.text_option("--origin-hour", "RANGE", "Hours of the day, in UTC, for the origin."),
    ] = None,
    players_path: options.PlayersPath = None,
    log: SessionsOptions,
    score: Annotated[
        str | None,
        Option(
            "--score",
            metavar="FIGURE",
            help="Rank by the worst, p10, median or mean share. Default: worst; for a log, median.",
            autocompletion=options.completing(SCORES),
        ),
    ] = None,
    span: Annotated[
        str | None, options.text_option("--for", "DURATION", "The span to score. Default: 84d.")
    ] = None,
    min_visit: options.MinVisit = "30m",
    effective: Annotated[
        str | None,
        options.text_option(
            "--effective", "TIME", "For a live world: retune by a [[change]] then."
        ),
    ] = None,
    write: Annotated[
        str | None, options.text_option("--write", "FILE", "Save the best row as a config.")
    ] = None,
    pick: Annotated[
        int | None, options.number_option("--pick", "ROW", "Save this row instead.", least=1)
    ] = None,
    force: options.Force = False,
    top: Annotated[
        int, options.number_option("--top", "K", "How many rows the table shows.", least=1)
    ] = 12,
    seed: options.Seed = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Sweep the knobs, and show the best trade-offs.

    A range includes both its ends. Exits 1 if no candidate passes.

    \b
    Examples:
      tide tune tide.toml --players friends.toml
      tide tune tide.toml --sessions logins.csv --score p10
      tide tune tide.toml --sockets 1 --effective 2027-03-01 --write retuned.toml
    """
    output = choose_output(format, output_path, inputs=[named.path, players_path, log.path])
    if pick and write is None:
        raise CommandError("--pick chooses the row to save.", "Add --write FILE.")
    if write is not None:
        if (
            players_path
            and same_file(write, players_path)
            and not same_file(write, named.path or "")
        ):
            raise CommandError(f"--write {write} would replace the players.", "Name another file.")
        if log.path and same_file(write, log.path):
            raise CommandError(f"--write {write} would replace the log.", "Name another file.")
        refuse_to_replace(write, force)
        check_writable(write)
    opened, players = named.open(), read_players(players_path)
    with progress_line("rows") as reading_progress:
        tuned = work_and_show(
            "candidates",
            lambda progress: tide.tune(
                opened.world,
                seed=seed,
                at=when.at,
                window=windows,
                gap=gaps,
                sockets=sockets,
                deck=decks,
                origin_hour=hours,
                players=players,
                span=span,
                min_visit=min_visit,
                effective=effective,
                score=score,
                top=top,
                progress=progress,
                reading_progress=reading_progress,
                **log.keywords,
                **when.keywords,
            ),
            lambda result: output.show(TuneReport(context_of(opened, result.question), result)),
        )
    if not tuned.rows:
        raise typer.Exit(FOUND_SOMETHING)
    if write is not None:
        row = pick or 1
        write_config(write, tuned.config(row), source=opened.source)
        told = f"Wrote row {row} to {write}."
        if tuned.replay and not tuned.is_surely_better(tuned.rows[row - 1]):
            told += " This log does not show it to be better than today."
        if tuned.effective is None and tuned.rows[row - 1].tuning != tuned.today.tuning:
            told += " For a world with saves, use --effective instead."
        tell(told)
