import os
from collections.abc import Iterator
from typing import Annotated

import typer

from tide.common.wording import counted
from tide.config.read_world import read_player_file, read_world
from tide.config.rules import RULES
from tide.config.sniffing import holds_only_players, resembles_world, toml_files
from tide.source import ConfigError, Document
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_document, unreadable
from tide_cli.inputs.opening import DEFAULT_CONFIG, open_preset
from tide_cli.output.console import tell_error
from tide_cli.output.destination import choose_output
from tide_cli.output.formats import FINDING_FORMATS
from tide_cli.reports.findings import CheckedFile, FindingsReport


def validate(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="Configs, folders of them, or - for standard input. Default: tide.toml.",
            show_default=False,
        ),
    ] = None,
    preset: options.Preset = None,
    strict: options.Strict = False,
    format: options.FindingFormat = None,
    output_path: options.OutputPath = None,
) -> None:
    """Check configs, and say how to fix them.

    Exits 1 if a config is rejected, and 2 if a file cannot be read.

    \b
    Examples:
      tide validate tide.toml
      tide validate worlds/ --strict --format github
    """
    paths = paths or ([] if preset else [DEFAULT_CONFIG])
    output = choose_output(format, output_path, FINDING_FORMATS, inputs=paths)
    results = [result for path in dict.fromkeys(paths) for result in _check_path(path)]
    if preset:
        results.append(CheckedFile(preset, open_preset(preset).warnings))
    files = {os.path.abspath(file.path): file for file in results if file}
    report = FindingsReport([*files.values()], RULES, strict, passed_over=results.count(None))
    for error in report.unreadable:
        tell_error(error)
    output.show(report)
    raise typer.Exit(report.status)


def _check_path(path: str) -> list[CheckedFile | None]:
    """None stands for a file that was passed over."""
    if not os.path.isdir(path):
        return [_check_file(path, was_named=True)]
    results = list(_check_folder(path))
    if not any(results):
        error = CommandError(
            f"Found no worlds in {path}, among {counted(len(results), 'TOML file')}.",
            "Name a folder that holds a config with a [tide] table, or the config itself.",
        )
        results.append(CheckedFile(path, unreadable=error))
    return results


def _check_folder(folder: str) -> Iterator[CheckedFile | None]:
    errors: list[OSError] = []
    for path in toml_files(folder, errors.append):
        yield _check_file(path, was_named=False)
    for error in errors:
        yield CheckedFile(error.filename, unreadable=unreadable(error, error.filename))


def _check_file(path: str, was_named: bool) -> CheckedFile | None:
    try:
        document = read_document(path)
    except CommandError as error:
        return CheckedFile(path, unreadable=error)
    return _check(document) if was_named or resembles_world(document) else None


def _check(document: Document) -> CheckedFile:
    try:
        if holds_only_players(document):
            _, warnings = read_player_file(document)
        else:
            warnings = read_world(document).warnings
    except ConfigError as rejection:
        return CheckedFile(document.path, rejection.findings)
    return CheckedFile(document.path, warnings)
