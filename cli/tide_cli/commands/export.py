import os
from collections.abc import Container, Mapping, Sequence
from functools import partial
from typing import Annotated

from typer import Option

from tide.common.wording import some
from tide.config.export import SIZE_LIMIT, Export
from tide.config.export import export as export_of
from tide.planning.asking.question import landed
from tide.source import BadValue
from tide.source.text import decode
from tide.source.values import quoted
from tide_cli.commands.package import Package
from tide_cli.errors import FOUND_SOMETHING, CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import one_standard_input, read_input
from tide_cli.inputs.opening import WorldOptions
from tide_cli.output.console import tell, write_out
from tide_cli.output.destination import choose_output
from tide_cli.output.files import STANDARD_STREAM, claim, input_name
from tide_cli.render.csharp import SAVES_NAMES, TAKEN_NAMES
from tide_cli.render.package import LAYOUTS
from tide_cli.render.shell import command_line
from tide_cli.reports.context import Opened
from tide_cli.reports.export import (
    DEFAULT_CLASS,
    ExportReport,
    class_in,
    code_format_of,
    is_class_name,
    is_json_export,
)

_FORMATS = ("json", "csharp", "gdscript")


def export(
    *,
    named: WorldOptions,
    seed: options.Seed = None,
    landing: options.Landing = None,
    package: Annotated[
        str | None,
        options.text_option(
            "--package", "DIR", "Write the world with its port: a Unity package or a Godot addon."
        ),
    ] = None,
    check: Annotated[
        str | None,
        options.text_option(
            "--check", "PATH", "Write nothing; exit 1 if this export or package is stale."
        ),
    ] = None,
    class_name: Annotated[
        str | None,
        options.text_option("--class-name", "NAME", f"The C# class. Default: {DEFAULT_CLASS}."),
    ] = None,
    format: Annotated[str | None, options.format_option(_FORMATS)] = None,
    output_path: options.OutputPath = None,
    force: Annotated[
        bool, Option("--force", help="Replace a file that was edited, or that is not an export.")
    ] = False,
) -> None:
    """Write a world for a game's build, with nothing left to work out.

    Every default is filled in, and every duration and time is a whole number.

    \b
    Examples:
      tide export tide.toml -o world.json
      tide export tide.toml --format csharp --package Packages/tide
      tide export tide.toml --format gdscript --package addons/tide
      tide export tide.toml --check addons/tide
    """
    targets = {"--check": check, "--package": package, "-o": output_path}
    if len(given := [flag for flag, path in targets.items() if path is not None]) > 1:
        does = "writes nothing" if check is not None else "writes a folder"
        raise CommandError(f"{given[0]} {does}, so {given[1]} has no use.", "Give one of them.")
    one_standard_input(check, named.path)
    if class_name is not None:
        _check_class_name(class_name, TAKEN_NAMES)
    packaged = None
    if package is not None:
        packaged = Package.at(package, format, class_name, is_check=False)
    elif check and check != STANDARD_STREAM and os.path.isdir(check):
        packaged = Package.at(check, format, class_name, is_check=True)
    output = choose_output(format, output_path, _FORMATS, inputs=[named.path], force=force)
    if output.path:
        claim(output.path, "-o", precious=partial(_others_code, output.format), force=force)

    opened = named.open()
    exported = export_of(landed(opened.world, landing), seed=seed)
    if class_name is not None and (packaged or opened.world.saves):
        _check_class_name(class_name, SAVES_NAMES)
    arguments = [*opened.arguments, *_flags({"--seed": seed, "--landing": landing})]
    again = ["tide", "export", *arguments]
    again_named = [*again, *_flags({"--class-name": class_name})]
    report = ExportReport(
        exported, packaged.class_name if packaged else class_name or DEFAULT_CLASS
    )
    if check is not None:
        if packaged:
            packaged.check(report, opened, again_named)
        else:
            _check_file(check, exported, opened, format and output.format, class_name, again)
        up_to_date = f"{input_name(check)} is up to date with {opened.described}."
        write_out([output.screen.safe(up_to_date), "\n"])
    elif packaged:
        after_the_world = arguments[2 if opened.is_preset else 1 :]
        tell(packaged.write(report, opened, after_the_world, force))
    else:
        output.show(report)
        if output.path:
            tell(f"Wrote {opened.described} to {output.path}, fingerprint {exported.fingerprint}.")
        if output.format in LAYOUTS:
            command = command_line([*again_named, "--format", output.format, "--package", "DIR"])
            tell(f"This is the world alone. For it and the port that runs it: {command}")


def _check_file(
    path: str,
    exported: Export,
    opened: Opened,
    format: str | None,
    class_name: str | None,
    again: Sequence[str],
) -> None:
    """Raise if a lone export is stale. `again` is the command that writes it, less its output."""
    saved, name = read_input(path, SIZE_LIMIT), input_name(path)
    text = decode(saved, SIZE_LIMIT).text
    written_as = code_format_of(text)
    if not written_as and _is_named_as_code(path) and not is_json_export(text):
        help = "Name a file that `tide export` wrote, with its opening comment."
        raise CommandError(f"{name} was not written by tide export.", help, FOUND_SOMETHING)
    kind = format or written_as or "json"
    class_name = class_name or class_in(text) or DEFAULT_CLASS
    try:
        if kind == "json":
            stale = exported.stale_keys(saved)
        else:
            stale = ExportReport(exported, class_name).stale_lines(text, kind)
    except BadValue as bad:
        raise CommandError(f"{name}: {bad.message}", bad.help, FOUND_SOMETHING) from None
    if stale:
        own_class = None if class_name == DEFAULT_CLASS else class_name
        flags = _flags({"--format": kind, "--class-name": own_class, "-o": path})
        raise CommandError(
            f"{name} is stale: it differs from {opened.described} in {some(stale)}.",
            f"Run {command_line([*again, *flags])}",
            FOUND_SOMETHING,
        )


def _flags(values: Mapping[str, str | None]) -> list[str]:
    return [word for flag, value in values.items() if value is not None for word in (flag, value)]


def _check_class_name(name: str, taken: Container[str]) -> None:
    if not is_class_name(name):
        help = f"Begin with a capital, and use only letters and digits, as in {DEFAULT_CLASS}."
        raise CommandError(f"--class-name: {quoted(name)} cannot name the class.", help)
    if name in taken:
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
