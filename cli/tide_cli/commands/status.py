from tide.planning.asking.question import ask
from tide.planning.dockings.status import status_at
from tide_cli.commands.asking import context_of
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions
from tide_cli.inputs.when import WhenOptions
from tide_cli.output.destination import choose_output
from tide_cli.reports.status import StatusReport


def status(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    when: WhenOptions,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Show every socket at one instant.

    \b
    Examples:
      tide status --seed 42
      tide status tide.toml --at 2027-01-08T20:00 --tz Europe/Amsterdam
    """
    output = choose_output(format, output_path, inputs=[named.path])
    opened = named.open()
    question = ask(opened.world, seed, when.at, when.keywords)
    output.show(StatusReport(context_of(opened, question), status_at(question)))
