from typing import Annotated

from typer import Argument, Exit

from tide.common.wording import listed
from tide.config.arguments import reading
from tide.source import BadValue
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_input
from tide_cli.output.destination import choose_output
from tide_cli.output.files import input_name


def verify(
    path: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A file from `tide vectors` with the answers filled in, or - for standard input.",
            show_default=False,
        ),
    ],
    layers: Annotated[
        str | None,
        options.text_option("--layers", "NAMES", "Check only these, with commas between."),
    ] = None,
    format: options.Format = None,
    output_path: options.OutputPath = None,
) -> None:
    """Check a game's answers to the test vectors.

    Shows the first layer that differs, and names the likely cause. Exits 1 on a difference
    or a missing answer.

    \b
    Examples:
      tide verify answers.json
      tide verify answers.json --layers hash,offsets,shuffles
    """
    from tide import conformance
    from tide_cli.reports.verify import VerifyReport

    output = choose_output(format, output_path, inputs=[path])
    with reading("layers"):
        asked = conformance.LAYERS if layers is None else conformance.read_layers(layers)
    name = input_name(path)
    try:
        file = conformance.read_answers(read_input(path, conformance.SIZE_LIMIT))
        verdict = conformance.check(file, asked)
    except BadValue as bad:
        raise CommandError(f"{name}: {bad.message}", bad.help, FOUND_SOMETHING) from None
    if not verdict.layers:
        raise CommandError(
            f"--layers: {name} has no cases for {listed(asked, 'or')}.",
            f"Its layers are {listed(dict.fromkeys(case.layer for case in file.cases))}.",
        )
    output.show(VerifyReport(name, file.source, verdict))
    if not verdict.ok:
        raise Exit(FOUND_SOMETHING)
