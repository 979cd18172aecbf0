from tide_cli import options
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.subject import When, settle
from tide_cli.views.status import StatusReport


def status(
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    at: options.At = None,
    tick: options.Tick = None,
    day: options.Day = None,
    tz: options.Zone = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show every socket at one instant.

    \b
    Examples:
      tide status --seed 42
      tide status tide.toml --at 2027-01-08T20:00 --tz Europe/Amsterdam
    """
    output = choose_output(format, output_path, inputs=[path])
    output.show(StatusReport(settle(open_world(path, preset), seed, When(at, tick, day, tz))))
