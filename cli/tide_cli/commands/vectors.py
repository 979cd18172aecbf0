import os
from typing import Annotated

from typer import Option

from tide.config.seeds import read_seed
from tide.source import BadValue, read_bytes
from tide_cli import options
from tide_cli.console import tell
from tide_cli.errors import CommandError, reading_option
from tide_cli.output import choose_output
from tide_cli.render.data import render_json
from tide_cli.subject import open_world
from tide_cli.wording import counted, listed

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
    """Write test vectors for a game's own scheduler or calendar.

    The game fills in each case's "answer", and `tide verify` checks them.

    \b
    Examples:
      tide vectors tide.toml -o vectors.json
      tide vectors --preset colony --layers hash,calendar -o vectors.json
    """
    from tide.planning import conformance

    output = choose_output(format, output_path, ("json",), inputs=[path])
    if output.path and not force and _holds_answers(output.path):
        raise CommandError(
            f"{output.path} holds an engine's answers.",
            "Name a new file, or add --force to replace it.",
        )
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
    if output.path:
        tell(f"Wrote {counted(len(cases), 'case')} for {opened.described} to {output.path}.")


def _holds_answers(path: str) -> bool:
    from tide.planning.conformance import SIZE_LIMIT, read_answers

    try:
        return os.path.isfile(path) and any(
            answer is not None for answer in read_answers(read_bytes(path, SIZE_LIMIT)).answers
        )
    except (BadValue, OSError):
        return False
