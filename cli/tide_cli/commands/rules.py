from typing import Annotated

import typer

from tide.archive.rules import RULES as CARD_RULES
from tide.config.rules import RULES
from tide.source.values import quoted, suggestion
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.reports.rules import RulesReport

EVERY_RULE = RULES | CARD_RULES


def rules(
    *,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME", help="A rule to explain.", autocompletion=options.completing(EVERY_RULE)
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Explain every rule in full.")] = False,
    cards: Annotated[bool, typer.Option("--cards", help="List a card world's rules.")] = False,
    to: options.OutputOptions,
) -> None:
    """List the lint rules, or explain one.

    \b
    Examples:
      tide rules
      tide rules deck-too-small
    """
    output = to.choose()
    if name is None:
        listed = [rule for rule in EVERY_RULE.values() if not cards or rule.name not in RULES]
        output.show(RulesReport(listed, summarise=True, explain=explain))
        return
    if name not in EVERY_RULE:
        help = suggestion(name, EVERY_RULE, "`tide rules` lists them.")
        raise CommandError(f"There is no rule named {quoted(name)}.", help)
    output.show(RulesReport([EVERY_RULE[name]], summarise=False, explain=True))
