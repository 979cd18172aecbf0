from tide.planning.asking.question import ask
from tide.planning.dockings.status import status_at
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions, context_of
from tide_cli.inputs.options import WhenOptions
from tide_cli.reports.status import StatusReport


def status(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    when: WhenOptions,
    to: options.OutputOptions,
) -> None:
    """Show every socket at one instant.

    \b
    Examples:
      tide status --seed 42
      tide status tide.toml --at 2027-01-08T20:00 --tz Europe/Amsterdam
    """
    output = to.choose(named.path)
    opened = named.open(when)
    question = ask(opened.world, seed, when.at, when.keywords)
    output.show(StatusReport(context_of(opened, question), status_at(question)))
