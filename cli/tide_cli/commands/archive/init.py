from typing import Annotated

from typer import Argument

from tide_cli.commands.archive.inputs import DEFAULT_FILE
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.output.console import tell, write_out
from tide_cli.output.files import STANDARD_STREAM, claim
from tide_cli.render.shell import command_line


def init(
    path: Annotated[
        str, Argument(metavar="[FILE]", help="Where to write it, or - for standard output.")
    ] = DEFAULT_FILE,
    force: options.Force = False,
) -> None:
    """Write the Tidal Archive out as TOML, to edit.

    \b
    Examples:
      tide archive init
      tide archive init harder.toml
    """
    from tide.archive.reading.shipped import preset_text

    if path == STANDARD_STREAM:
        write_out([preset_text()])
        return
    if path.lower().endswith(".json"):
        raise CommandError(f"{path} is named as JSON, and this writes TOML.", "End it in .toml.")
    claim(path, "", force=force).write([preset_text()])
    tell(f"Wrote {path}. Edit it, then:")
    tell(f"  {command_line(['tide', 'archive', 'validate', path])}")
    tell(f"  {command_line(['tide', 'archive', 'simulate', '--vs', path])}")
