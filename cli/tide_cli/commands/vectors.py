import os
from collections.abc import Iterable
from functools import partial
from typing import Annotated

from typer import Option

from tide.common.wording import counted
from tide.planning.asking.question import landed
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.opening import WorldOptions
from tide_cli.output.console import tell
from tide_cli.output.destination import Output, choose_output
from tide_cli.output.files import work_held_in
from tide_cli.output.folders import check_folder, make_folder
from tide_cli.output.progress import progress_line
from tide_cli.render.data import render_json
from tide_cli.render.shell import command_line


def vectors(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    landing: options.Landing = None,
    suite: Annotated[
        str | None,
        options.text_option(
            "--suite", "DIR", "Write a file here for each built-in world, to test a whole port."
        ),
    ] = None,
    random: Annotated[
        int,
        options.number_option("--random", "N", "Add N seeded random cases to a file.", least=0),
    ] = 0,
    layers: Annotated[
        str | None,
        options.text_option(
            "--layers",
            "NAMES",
            "Keep only these, with commas between: hash, offsets, shuffles, decks, sockets, "
            "boundaries, variation, changes, saves, calendar.",
        ),
    ] = None,
    format: Annotated[
        str | None, options.text_option("--format", "FORMAT", "json, the only one.")
    ] = None,
    output_path: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Write here.")
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace a file even if it holds an engine's answers.")
    ] = False,
) -> None:
    """Write test vectors for a game's own port.

    The game fills in each case's "answer", and `tide verify` checks them.

    \b
    Examples:
      tide vectors tide.toml -o vectors.json
      tide vectors --suite vectors --random 100
      tide vectors --preset colony --layers hash,calendar -o vectors.json
    """
    from tide.conformance import writing

    if suite is not None:
        others: tuple[object, ...] = (
            named.path,
            named.preset,
            named.settings or None,
            landing,
            output_path,
        )
        others += (named.created, named.late)
        if any(other is not None for other in others):
            raise CommandError(
                "--suite writes worlds of its own, so it takes no WORLD, --preset, --set, "
                "--landing, --created, --late or -o.",
                "For your own world, run tide vectors again with no --suite.",
            )
        choose_output(format, None, ("json",))
        _write_suite(suite, seed=seed, layers=layers, random=random, force=force)
        return

    output = _output(format, output_path, force, inputs=[named.path])
    opened = named.open()
    world = landed(opened.world, landing)
    with progress_line("cases") as progress:
        written = writing.vectors(world, seed=seed, layers=layers, random=random, progress=progress)
    output.write(render_json({"world": opened.source} | written.json_keys()))
    if world.release and layers is None:
        again = ["tide", "vectors", *opened.arguments, "--layers", "saves", "-o", "saves-own.json"]
        tell(f"These are of the launch-day save. For the others, run {command_line(again)}")
    for note in written.notes:
        tell(note)
    if output.path:
        tell(
            f"Wrote {counted(len(written.cases), 'case')} for {opened.described} to {output.path}."
        )


def _write_suite(
    folder: str, *, seed: str | None, layers: str | None, random: int, force: bool
) -> None:
    from tide.conformance.suite import suite, suite_names

    check_folder(folder, "--suite")
    names = suite_names(seed=seed, layers=layers, random=random)
    make_folder(folder)
    outputs = [_output("json", os.path.join(folder, f"{name}.json"), force) for name in names]
    with progress_line("worlds") as progress:
        files = suite(seed=seed, layers=layers, random=random, progress=progress)
    for output, file in zip(outputs, files, strict=True):
        output.write(render_json(file.json_keys()))
    cases = counted(sum(len(file.vectors.cases) for file in files), "case")
    tell(f"Wrote {cases} in {counted(len(files), 'file')} to {folder}.")
    tell("Have the engine answer each one, then give tide verify the folder of its answers.")


def _output(
    format: str | None, path: str | None, force: bool, inputs: Iterable[str | None] = ()
) -> Output:
    from tide.conformance.reading import SIZE_LIMIT

    precious = partial(work_held_in, limit=SIZE_LIMIT)
    return choose_output(format, path, ("json",), inputs, precious=precious, force=force)
