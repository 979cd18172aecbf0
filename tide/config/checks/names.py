"""Names that are listed twice, or nearly."""

from collections.abc import Iterable

from tide.source import BadValue, Rule, Section
from tide.source.values import likeness, quoted

DUPLICATE_LAND = Rule(
    "duplicate-land",
    "error",
    "A land is listed twice, or two differ only in case, spacing or Unicode form.",
    "Each land must dock once a round, and saves tell lands apart by their exact ids.",
    '[tide]\npool = ["tin", "salt", "kelp", "Tin"]\n',
)


def refuse_twin(name: str, seen: dict[str, str], rule: Rule) -> str:
    """The name, which joins those `seen`, unless one like it is there already."""
    if (twin := seen.get(likeness(name))) is not None:
        raise BadValue(_twins(name, twin), "Remove one, or give it a name of its own.", rule)
    seen[likeness(name)] = name
    return name


def check_spellings(table: Section, pool: Iterable[str], seen: dict[str, str]) -> None:
    """A land respelt in a later pool would be a new land to the deck and to saves."""
    for place, land in enumerate(pool):
        twin = seen.setdefault(likeness(land), land)
        if twin != land:
            key = (*table.path, "pool", place)
            help = f"Spell it {quoted(twin)}, as the earlier pool does."
            table.problems.append(DUPLICATE_LAND.at(key, _twins(land, twin), help))


def _twins(name: str, twin: str) -> str:
    if name == twin:
        return f"{quoted(name)} is listed twice."
    return f"{quoted(name)} and {quoted(twin)} differ only in case, spacing or Unicode form."
