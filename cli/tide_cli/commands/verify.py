import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from tide.config.world import World
from tide.planning.asking.question import landed
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import one_standard_input, read_input
from tide_cli.inputs.folders import list_folder
from tide_cli.inputs.opening import WorldOptions
from tide_cli.output.destination import REPORT_FORMATS
from tide_cli.output.files import input_name
from tide_cli.output.progress import progress_line

if TYPE_CHECKING:
    from tide.conformance.verifying import Source


def verify(
    *,
    paths: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="Files from `tide vectors` with the answers filled in, folders of them, or - for "
            "standard input.",
            show_default=False,
        ),
    ],
    world: Annotated[
        str | None,
        options.text_option("--world", "FILE", "Fail answers that were made for another config."),
    ] = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    save: options.SaveOptions,
    landing: options.Landing = None,
    layers: Annotated[
        str | None,
        options.text_option("--layers", "NAMES", "Check only these, with commas between."),
    ] = None,
    strict: options.Strict = False,
    to: options.FindingOutputOptions,
) -> None:
    """Check a game's answers to the test vectors.

    Shows the first layer that differs, and names the likely cause. Exits 1 on a difference,
    a missing answer, or answers for another config.

    \b
    Examples:
      tide verify answers.json --world tide.toml
      tide verify answers/ --strict --format github
      tide verify answers.json --layers hash,offsets,shuffles
    """
    from tide.conformance import verifying
    from tide.conformance.problems import DAMAGED_ANSWERS
    from tide_cli.reports.verify import VerifyReport

    one_standard_input(world, *set(paths))
    output = to.choose(*paths, world)
    config = _config(WorldOptions(world, preset, settings, save.created, save.late), landing)
    sources = list(_sources(paths))
    with progress_line("cases") as progress:
        result = verifying.verify(
            sources, world=config, layers=layers, strict=strict, progress=progress
        )
    is_one_file = len(paths) == 1 and sources[0].was_named
    if is_one_file and output.format in REPORT_FORMATS:
        for damage in result.files[0].found(DAMAGED_ANSWERS):
            raise CommandError(f"{damage.path}: {damage.message}", damage.help, FOUND_SOMETHING)
    output.show(VerifyReport(result, is_one_file, config=world or preset))
    if not result.ok:
        raise Exit(FOUND_SOMETHING)


def _config(named: WorldOptions, landing: str | None) -> World | None:
    if named.path is not None or named.preset is not None:
        return landed(named.open().world, landing)
    if named.settings or landing is not None or named.save.is_given:
        message = "--set, --landing and a save alter the config that answers are compared with."
        raise CommandError(message, "Name it with --world FILE.")
    return None


def _sources(paths: list[str]) -> Iterator["Source"]:
    """Each file once, however it is reached."""
    from tide.conformance.reading import SIZE_LIMIT
    from tide.conformance.verifying import Source

    found: dict[str, str] = {}
    for path in paths:
        for file in _json_files(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    named = set(map(os.path.realpath, paths))
    for place, file in found.items():
        yield Source(input_name(file), read_input(file, SIZE_LIMIT), was_named=place in named)


def _json_files(folder: str) -> list[str]:
    """What git ignores is kept, since answers are made by a build."""
    listing = list_folder(folder, ".json", heeds_git=False)
    for error in listing.errors.values():
        raise error
    return sorted(listing.files, key=lambda path: path.split(os.sep))
