"""Harm, as `diff`, `plan` and `tune` show it."""

from collections.abc import Iterator, Sequence

from tide.planning.changes.concerns import CONCERNS, Acceptance, Concern
from tide_cli.render.blocks import Block, Facts, at_most


def concern_blocks(concerns: Sequence[Concern], accepted: Sequence[Concern]) -> Iterator[Block]:
    facts = [(CONCERNS[concern.kind].label, concern.message) for concern in concerns]
    facts += [("Accepted", concern.message) for concern in accepted]
    shown, more = at_most(facts, "concern")
    if shown:
        yield Facts(shown)
    yield from more


def accepting(lines: Sequence[Acceptance]) -> str:
    """The lines to paste, each under a comment that says where."""
    return "".join(f"# To accept this harm, put in change {n + 1}:\n{toml}" for n, toml in lines)
