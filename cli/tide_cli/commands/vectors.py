from typing import Annotated

from typer import Option

from tide.common.wording import counted, listed
from tide.config.arguments import reading
from tide.config.seeds import read_seed
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions
from tide_cli.output.console import tell
from tide_cli.output.destination import choose_output
from tide_cli.output.files import work_held_in
from tide_cli.render.data import render_json

_LACKS = {"tide": "[tide] table", "changes": "[[change]]", "calendar": "game clock"}


def vectors(
    *,
    named: WorldOptions,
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
    from tide import conformance

    output = choose_output(format, output_path, ("json",), inputs=[named.path], spare_work=False)
    if output.path and not force and (work := work_held_in(output.path, conformance.SIZE_LIMIT)):
        help = "Name a new file, or add --force to replace it."
        raise CommandError(f"{output.path} holds {work}.", help)
    with reading("layers"):
        asked = None if layers is None else conformance.read_layers(layers)
    opened = named.open()
    world = opened.world
    with reading("seed"):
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
