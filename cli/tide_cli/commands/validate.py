from typing import Annotated

import typer

from tide_cli.inputs import options
from tide_cli.inputs.checking import Checker
from tide_cli.inputs.opening import DEFAULT_CONFIG, preset_document, with_landing
from tide_cli.output.console import tell_error
from tide_cli.reports.findings import FindingsReport


def validate(
    *,
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="Configs, folders of them, or - for standard input. Default: tide.toml.",
            show_default=False,
        ),
    ] = None,
    preset: options.Preset = None,
    settings: options.Settings = None,
    save: options.SaveOptions,
    landing: options.Landing = None,
    strict: options.Strict = False,
    to: options.FindingOutputOptions,
) -> None:
    """Check configs, and say how to fix them.

    Exits 1 if a config is rejected, and 2 if a file cannot be read. Also called validate-config.

    \b
    Examples:
      tide validate tide.toml
      tide validate worlds/ --strict --format github
    """
    paths = paths or ([] if preset else [DEFAULT_CONFIG])
    output = to.choose(*paths)
    settings = with_landing(settings, landing)
    checker = Checker(settings, save)
    for path in dict.fromkeys(paths):
        checker.check_path(path)
    if preset:
        checker.check(preset_document(preset), identity=f"--preset {preset}")
    report = FindingsReport(
        [*checker.files.values()],
        checker.rules,
        strict=strict,
        passed_over=checker.passed_over,
        ignored=checker.ignored,
        settings=settings,
        is_one_save=save.is_given,
    )
    for error in report.unreadable:
        tell_error(error)
    output.show(report)
    raise typer.Exit(report.status)
