import os
import re
from functools import partial
from typing import Annotated

from tide.common.wording import some
from tide.config.export import SIZE_LIMIT
from tide.config.export import export as export_of
from tide.planning.asking.question import landed
from tide.source import BadValue
from tide.source.text import decode
from tide.source.values import quoted
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import one_standard_input, read_input
from tide_cli.inputs.opening import LAUNCH_DAY_ONLY, WorldOptions
from tide_cli.output.console import tell, write_out
from tide_cli.output.destination import choose_output
from tide_cli.output.files import claim, input_name
from tide_cli.render.csharp import TAKEN_NAMES
from tide_cli.render.shell import command_line
from tide_cli.reports.export import (
    DEFAULT_CLASS,
    ExportReport,
    class_in,
    code_format_of,
    is_json_export,
)

_FORMATS = ("json", "csharp", "gdscript")


def export(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    landing: options.Landing = None,
    check: Annotated[
        str | None,
        options.text_option("--check", "FILE", "Write nothing; exit 1 if this export is stale."),
    ] = None,
    class_name: Annotated[
        str | None,
        options.text_option("--class-name", "NAME", f"The C# class. Default: {DEFAULT_CLASS}."),
    ] = None,
    format: Annotated[str | None, options.format_option(_FORMATS)] = None,
    output_path: options.OutputPath = None,
    force: options.Force = False,
) -> None:
    """Write a world for a game's build, with nothing left to work out.

    Every default is filled in, and every duration and time is a whole number.

    \b
    Examples:
      tide export tide.toml -o world.json
      tide export tide.toml -o TideWorld.cs
      tide export tide.toml --check world.json
    """
    if check is not None and output_path is not None:
        raise CommandError("--check writes nothing, so -o has no use.", "Give one of them.")
    one_standard_input(check, named.path)
    if class_name is not None:
        _check_class_name(class_name)
    output = choose_output(format, output_path, _FORMATS, inputs=[named.path], force=force)
    if output.path:
        claim(output.path, "-o", precious=partial(_others_code, output.format), force=force)
    opened = named.open()
    exported = export_of(landed(opened.world, landing), seed=seed)
    if check is None:
        if opened.world.saves:
            tell(LAUNCH_DAY_ONLY)
        output.show(ExportReport(exported, class_name or DEFAULT_CLASS))
        if output.path:
            tell(f"Wrote {opened.described} to {output.path}, fingerprint {exported.fingerprint}.")
        return

    saved, name = read_input(check, SIZE_LIMIT), input_name(check)
    text = decode(saved, SIZE_LIMIT).text
    written_as = code_format_of(text)
    if not written_as and _is_named_as_code(check) and not is_json_export(text):
        help = "Name a file that `tide export` wrote, with its opening comment."
        raise CommandError(f"{name} was not written by tide export.", help, FOUND_SOMETHING)
    kind = output.format if format else written_as or "json"
    class_name = class_name or class_in(text)
    try:
        if kind == "json":
            stale = exported.stale_keys(saved)
        else:
            stale = ExportReport(exported, class_name or DEFAULT_CLASS).stale_lines(text, kind)
    except BadValue as bad:
        raise CommandError(f"{name}: {bad.message}", bad.help, FOUND_SOMETHING) from None
    if stale:
        flags = {"--seed": seed, "--landing": landing, "--format": kind}
        if class_name != DEFAULT_CLASS:
            flags["--class-name"] = class_name
        again = [word for pair in flags.items() if pair[1] is not None for word in pair]
        raise CommandError(
            f"{name} is stale: it differs from {opened.described} in {some(stale)}.",
            f"Run {command_line(['tide', 'export', *opened.arguments, *again, '-o', check])}",
            FOUND_SOMETHING,
        )
    write_out([output.screen.safe(f"{name} is up to date with {opened.described}."), "\n"])


def _check_class_name(name: str) -> None:
    # A capital keeps it clear of C#'s keywords.
    if not re.fullmatch(r"[A-Z][A-Za-z0-9_]*", name):
        help = f"Begin with a capital, and use only letters and digits, as in {DEFAULT_CLASS}."
        raise CommandError(f"--class-name: {quoted(name)} cannot name the class.", help)
    if name in TAKEN_NAMES:
        message = f"--class-name: the export or the C# port already uses the name {quoted(name)}."
        raise CommandError(message, f"Choose another, such as {DEFAULT_CLASS}.")


def _others_code(format: str, path: str) -> str | None:
    """Why a file must stay, if it may be the game's own source and no export."""
    if (format != "json" or _is_named_as_code(path)) and os.path.isfile(path):
        text = decode(read_input(path)).text
        if text.strip() and not code_format_of(text) and not is_json_export(text):
            return "was not written by tide export"
    return None


def _is_named_as_code(path: str) -> bool:
    return path.lower().endswith((".cs", ".gd"))
