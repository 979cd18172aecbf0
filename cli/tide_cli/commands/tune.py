from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import tide
from tide.config.keys import MOST_LANDS, MOST_SOCKETS
from tide.config.writing import changed_knobs, retuned, with_change
from tide.planning.sweep import MOST_CANDIDATES, Sweep, default_step, default_sweep, origin_at_hour
from tide_cli import options
from tide_cli.console import tell
from tide_cli.errors import FOUND_SOMETHING, CommandError, reading_option
from tide_cli.files import refuse_to_replace, same_file, write_file
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.progress import Interruption, progress
from tide_cli.ranges import parse_values, whole_number
from tide_cli.subject import Subject, When, settle

if TYPE_CHECKING:
    from tide.planning.tune import Candidate


def tune(
    path: options.WorldPath = None,
    preset: options.Preset = None,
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
    span: Annotated[str, Option("--for", metavar="DURATION", help="The span to score.")] = "84d",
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
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Sweep the knobs, and show the best trade-offs.

    A range includes both its ends. Exits 1 if no candidate passes.

    \b
    Examples:
      tide tune tide.toml --players friends.toml
      tide tune tide.toml --sockets 1 --effective 2027-03-01 --write retuned.toml
    """
    from tide.planning.tune import Candidate, Tuner, undominated
    from tide_cli.views.tune import TuneReport

    output = choose_output(format, output_path, inputs=[path, players_path])
    if pick and write is None:
        raise CommandError("--pick chooses the row to save.", "Add --write FILE.")
    if write is not None:
        if players_path and same_file(write, players_path) and not same_file(write, path or ""):
            raise CommandError(f"--write {write} would replace the players.", "Name another file.")
        refuse_to_replace(write, force)
    subject = settle(open_world(path, preset), seed, When(at, tick, day, tz), samples=True)
    world, players = subject.world, subject.players(players_path)
    change_at = _change_time(subject, effective)
    if change_at is not None and hours is not None:
        raise CommandError(
            "A change cannot move a live world's origin.", "Leave out --origin-hour."
        )
    sweep = default_sweep(world, world.periods[-1].tuning, bool(players) and change_at is None)
    sweep = _narrow(sweep, subject, windows, gaps, sockets, decks, hours)
    visit = subject.duration("--min-visit", min_visit, least=0) if players else 0
    tuner = Tuner(world, players, subject.asked, subject.duration("--for", span), visit, change_at)

    today = tuner.score_today()
    passed: list[Candidate] = []
    rejected: Counter[frozenset[str]] = Counter()
    with Interruption() as interruption, progress(sweep.size, "candidates") as advance:
        for result in tuner.sweep(sweep):
            if isinstance(result, Candidate):
                passed.append(result)
                advance(1)
            else:
                rejected[result.constraints] += result.count
                advance(result.count)

    rows = undominated(passed)
    faults = tuner.broken_by(today.tuning)
    output.show(
        TuneReport(
            subject,
            players,
            sweep,
            change_at,
            today,
            faults,
            rows,
            len(passed),
            rejected,
            top,
            interruption.happened,
        )
    )
    interruption.finish()
    if not rows:
        raise typer.Exit(FOUND_SOMETHING)
    if write is not None:
        _save(subject, rows, pick or 1, change_at, write)


def _change_time(subject: Subject, effective: str | None) -> int | None:
    """A world that already has changes is live, and can only be retuned by one more."""
    changes = subject.world.changes
    earliest = max([subject.now, *(change.at for change in changes)]) + 1
    if effective is None:
        return earliest if changes else None
    at = subject.time("--effective", effective)
    if at < earliest:
        raise CommandError(
            "--effective must be later than now, and than every change in the config.",
            f"Use {subject.clock.option(earliest)} or later, leaving time to reach players.",
        )
    return at


def _narrow(
    sweep: Sweep,
    subject: Subject,
    windows: str | None,
    gaps: str | None,
    sockets: str | None,
    decks: str | None,
    hours: str | None,
) -> Sweep:
    world = subject.world
    step = default_step(world, world.periods[-1].tuning)
    for field, flag, text, read, stride in (
        ("windows", "--window", windows, partial(subject.duration, "--window"), step),
        ("gaps", "--gap", gaps, partial(subject.duration, "--gap"), step),
        ("sockets", "--sockets", sockets, whole_number(1, MOST_SOCKETS), 1),
        ("decks", "--deck", decks, whole_number(1, MOST_LANDS), 1),
        ("origins", "--origin-hour", hours, whole_number(0, 23), 1),
    ):
        if text is not None:
            with reading_option(flag):
                values = parse_values(text, read, stride, MOST_CANDIDATES)
            if field == "origins":
                subject.need_wall_clock("Origins")
                values = [origin_at_hour(world, hour) for hour in values]
            sweep = replace(sweep, **{field: values})
    if sweep.size > MOST_CANDIDATES:
        raise CommandError(
            f"That is {sweep.size:,} candidates, and the limit is {MOST_CANDIDATES:,}.",
            "Narrow a range, or give it a larger step.",
        )
    return sweep


def _save(subject: Subject, rows: "list[Candidate]", row: int, at: int | None, path: str) -> None:
    if row > len(rows):
        raise CommandError(f"--pick: There is no row {row}.", f"Pick one from 1 to {len(rows)}.")
    world, chosen = subject.world, rows[row - 1]
    knobs = changed_knobs(world.periods[-1].tuning, chosen.tuning, world.units)
    if at is None:
        text = retuned(world, knobs, chosen.origin)
    else:
        text = with_change(world, at, knobs) if knobs else world.text
    tide.loads(text, path)  # never save what would be rejected
    write_file(path, [text])
    caution = " For a world with saves, use --effective instead." if at is None and knobs else ""
    tell(f"Wrote row {row} to {path}.{caution}")
