from typing import Annotated

from typer import Option

from tide.config.seeds import read_seed
from tide.source.wording import counted, listed
from tide_cli import options
from tide_cli.console import tell
from tide_cli.errors import CommandError, reading_option
from tide_cli.files import work_held_in
from tide_cli.opening import open_world
from tide_cli.output import choose_output
from tide_cli.render.data import render_json

_LACKS = {"tide": "[tide] table", "changes": "[[change]]", "calendar": "game clock"}


def vectors(
    path: options.WorldPath = None,
    preset: options.Preset = None,
    seed: options.Seed = None,
    layers: Annotated[
        str | None,
        options.text_option(
            "--layers",
            "NAMES",
            "Keep only these, with commas between: hash, offsets, shuffles, decks, sockets, "
            "boundaries, variation, changes, calendar.",
        ),
    ] = None,
    format: Annotated[
        str | None, options.text_option("--format", "FORMAT", "json, the only one.")
    ] = None,
    output_path: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Write here.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace the file even if it holds an engine's answers.")
    ] = False,
) -> None:
    """Write test vectors for a game's own port.

    The game fills in each case's "answer", and `tide verify` checks them.

    \b
    Examples:
      tide vectors tide.toml -o vectors.json
      tide vectors --preset colony --layers hash,calendar -o vectors.json
    """
    from tide.planning import conformance

    output = choose_output(format, output_path, ("json",), inputs=[path], spare_work=False)
    if output.path and not force and (work := work_held_in(output.path, conformance.SIZE_LIMIT)):
        help = "Name a new file, or add --force to replace it."
        raise CommandError(f"{output.path} holds {work}.", help)
    with reading_option("--layers"):
        asked = None if layers is None else conformance.read_layers(layers)
    opened = open_world(path, preset)
    world = opened.world
    with reading_option("--seed"):
        chosen = world.seed if seed is None else read_seed(seed)

    present = conformance.layers_of(world)
    kept = [layer for layer in present if layer in (asked or present)]
    if absent := [layer for layer in asked or () if layer not in present]:
        lacks = dict.fromkeys(_LACKS[str(conformance.LAYERS[layer].needs)] for layer in absent)
        reason = f"This world has no {listed(lacks, 'or')}, so no cases for {listed(absent)}."
        if not kept:
            raise CommandError(f"--layers: {reason}", f"Its layers are {listed(present)}.")
        tell(reason)

    cases = conformance.choose_cases(world, chosen, kept)
    keys = {"world": opened.source} | conformance.vectors_keys(world, chosen, cases)
    output.write(render_json(keys))
    if "tide" in keys and any(period.tuning.is_dense for period in world.periods):
        tell("This world has a dense deck, so times long after its first round are left out.")
    if output.path:
        tell(f"Wrote {counted(len(cases), 'case')} for {opened.described} to {output.path}.")
