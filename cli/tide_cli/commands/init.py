from typing import Annotated

import typer

from tide.config.arguments import reading
from tide.config.templates import starter_config
from tide.config.world import PRESETS, read_world
from tide.source import Document
from tide.source.values import read_seed, visible
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import DEFAULT_CONFIG, open_preset, with_landing, with_settings
from tide_cli.output.console import tell_warnings, write_out
from tide_cli.output.files import STANDARD_STREAM, claim
from tide_cli.render.shell import command_line


def init(
    path: Annotated[
        str, typer.Argument(metavar="FILE", help="Where to write, or - for standard output.")
    ] = DEFAULT_CONFIG,
    preset: options.Preset = "tier1",
    seed: Annotated[
        str | None, options.text_option("--seed", "SEED", "A seed to put in it.")
    ] = None,
    settings: options.Settings = None,
    landing: options.Landing = None,
    force: options.Force = False,
) -> None:
    """Write a config to start from.

    \b
    Examples:
      tide init
      tide init colony.toml --preset colony
    """
    if path in PRESETS:
        help = f"Write --preset {path}, or for a file of that name ./{path}"
        raise CommandError(f"{path} is the name of a preset, but it stands where FILE goes.", help)
    world = open_preset(preset or "tier1")
    with reading("seed"):
        chosen = world.seed if seed is None else read_seed(seed)
    text = starter_config(world, chosen)
    if settings := with_landing(settings, landing):
        world = read_world(with_settings(Document(text.encode(), path), settings))
        tell_warnings(world.warnings)
        text, chosen = world.text, world.seed
    if path == STANDARD_STREAM:
        write_out([text])
        return
    claim(path, "", force=force).write([text])
    arguments = [] if path == DEFAULT_CONFIG else [path]
    if chosen is None:
        arguments += ["--seed", "42"]
    told = f"Wrote {path}. Next: {command_line(['tide', 'forecast', *arguments])}"
    write_out([visible(told), "\n"])
