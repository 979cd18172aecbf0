from typing import Annotated

import typer
from typer import Option

import tide
from tide.common.wording import percent
from tide.planning.changes.concerns import counted_by_kind
from tide.planning.tuning.tune import SCORES
from tide_cli.errors import FOUND_SOMETHING
from tide_cli.inputs import options
from tide_cli.inputs.audience import AudienceOptions
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.output.console import tell
from tide_cli.output.files import with_line_ends_of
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
    cycles: Annotated[
        str | None,
        options.text_option("--cycle", "RANGE", "Cycles to hold, while the gap makes up the rest."),
    ] = None,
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
    audience: AudienceOptions,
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
    effective: Annotated[
        str | None,
        options.text_option(
            "--effective", "TIME", "For a live world: retune by a [[change]] then."
        ),
    ] = None,
    saving: options.WriteOptions,
    top: Annotated[
        int, options.number_option("--top", "K", "How many rows the table shows.", least=1)
    ] = 12,
    seed: options.Seed = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Sweep the knobs, and show the best trade-offs.

    A range includes both its ends. Exits 1 if no candidate passes.

    \b
    Examples:
      tide tune tide.toml --players friends.toml
      tide tune tide.toml --players friends.toml --window 36h..60h --cycle 72h
      tide tune tide.toml --sessions logins.csv --score p10
      tide tune tide.toml --sockets 1 --effective 2027-03-01 --write retuned.toml
    """
    output = to.choose(named.path, *audience.paths)
    file = saving.claim(output, named.path, *audience.paths)
    saving.refuse_beside(named.save)
    opened, who = named.open(when), audience.read()
    with progress_line("rows") as reading_progress:
        tuned = work_and_show(
            "candidates",
            lambda progress: tide.tune(
                opened.world,
                seed=seed,
                at=when.at,
                window=windows,
                gap=gaps,
                cycle=cycles,
                sockets=sockets,
                deck=decks,
                origin_hour=hours,
                span=span,
                effective=effective,
                score=score,
                top=top,
                pick=saving.pick or 1,
                progress=progress,
                reading_progress=reading_progress,
                **who,
                **when.keywords,
            ),
            lambda result: output.show(TuneReport(context_of(opened, result.question), result)),
        )
    if not tuned.rows:
        raise typer.Exit(FOUND_SOMETHING)
    if file:
        row = saving.pick or 1
        file.write([with_line_ends_of(opened.source, tuned.config(row))])
        told = f"Wrote row {row} to {file.path}."
        if tuned.replay and not tuned.is_surely_better(tuned.rows[row - 1]):
            told += " This log does not show it to be better than today."
        chosen, today = tuned.rows[row - 1], tuned.today
        if chosen.luck:
            told += f" Without its luck, it scores {percent(chosen.luck.score_without)}."
        if tuned.retune and tuned.retune.concerns:
            told += f" Its change brings {counted_by_kind(tuned.retune.concerns)}."
        is_edited = (chosen.tuning, chosen.origin) != (today.tuning, today.origin)
        if is_edited and tuned.effective is None:
            told += " This rewrites the past: for a world with saves, use --effective instead."
        tell(told)
