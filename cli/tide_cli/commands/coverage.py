from tide_cli import options
from tide_cli.errors import CommandError
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.progress import Interruption, progress
from tide_cli.subject import When, settle


def coverage(
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    span: options.PlanningSpan = "12w",
    min_visit: options.MinVisit = "30m",
    players_path: options.PlayersPath = None,
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show which dockings each player can catch.

    \b
    Examples:
      tide coverage tide.toml
      tide coverage --preset mvp --seed 42 --players friends.toml --for 26w
    """
    from tide.planning.coverage import Survey
    from tide.planning.hours import Stretch
    from tide_cli.views.coverage import CoverageReport

    output = choose_output(format, output_path, inputs=[path, players_path])
    subject = settle(open_world(path, preset), seed, When(at, tick, day, tz), samples=True)
    clock = subject.need_wall_clock("Players' hours")
    players = subject.players(players_path)
    if not players:
        raise CommandError(
            "This world has no players.",
            'Add [[player]] tables, each with a name, a timezone and plays = ["Mon-Thu '
            '19:00-22:00"], or name a file of them with --players FILE.',
        )

    # When lands are in is the same for every seed; only which land it is differs.
    schedule = subject.world.schedule(subject.seed or 0)
    visit = subject.duration("--min-visit", min_visit, least=0)
    survey = Survey(subject.world, schedule, Stretch(subject.now, subject.span_end(span)), visit)
    covered = []
    with Interruption() as interruption, progress(len(players), "players") as advance:
        for player in players:
            covered.append(survey.cover(player))
            advance(1)
    output.show(
        CoverageReport(subject, clock.zone, survey.summarise(covered), interruption.happened)
    )
    interruption.finish()
