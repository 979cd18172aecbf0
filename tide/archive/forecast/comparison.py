"""Two forecasts of the same seeds: what changed, and how far the games bear that out."""

from collections import Counter
from typing import Literal, NamedTuple

from tide.archive.forecast.outcome import Outcome
from tide.archive.forecast.summary import Forecast
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.world import World
from tide.common.arguments import as_instance
from tide.common.statistics import Estimate, paired_means, paired_rates

Verdict = Literal["higher", "lower", "unclear", "same", "untested", "capped"]
_Pairs = list[tuple[Outcome, Outcome]]


class Shift(NamedTuple):
    """A mean in the base and in the variant, and the change between them."""

    base: float
    variant: float
    change: Estimate


class Verdicts(NamedTuple):
    wins: Verdict
    turns: Verdict | None
    hp: Verdict | None


class Difference(NamedTuple):
    """The variant less the base, seed by seed. Turns use the seeds that end in both, and hp those
    of them with no loop.

    `changed` names the parts of the world that differ. `never_played` are the edited cards that
    no game of either played or met, and `never_played_in_variant` those that only the base did.

    Each of `verdicts` is "higher" or "lower"; "unclear" if the interval includes 0; "same" if
    nothing differs that bears on play; "untested" if every edit is to a card that was never
    played; or "capped" if finishing the capped games could change the verdict on wins.
    """

    wins: Shift
    won_only_in_base: int
    won_only_in_variant: int
    finished_pairs: int
    turns: Shift | None
    hp: Shift | None
    verdicts: Verdicts
    changed: tuple[str, ...]
    never_played: tuple[str, ...]
    never_played_in_variant: tuple[str, ...]

    def to_dict(self) -> dict[str, object]:
        """Its keys, as under `difference` in the command's JSON."""
        data: dict[str, object] = {
            key: list(value) if type(value) is tuple else value
            for key, value in self._asdict().items()
            if key != "verdicts"
        }
        return data | measures_data(self, sides=("base", "variant"))


def measures_data(difference: Difference, sides: tuple[str, str]) -> dict[str, object]:
    """Wins, turns and hp as JSON, with their two means under the keys `sides`."""
    data: dict[str, object] = dict.fromkeys(Verdicts._fields)
    for key, verdict in difference.verdicts._asdict().items():
        if shift := getattr(difference, key):
            means = dict(zip(sides, (shift.base, shift.variant), strict=True))
            data[key] = {**means, **shift.change._asdict(), "verdict": verdict}
    return data


def compare(base: Forecast, variant: Forecast) -> Difference:
    """Pair two forecasts seed by seed. ValueError unless they played the same seeds.

    >>> from tide import archive
    >>> edited = archive.preset(values={"Mark the Shelf.energyCost": 99})
    >>> base = archive.simulate(archive.preset(), "greedy", range(20))
    >>> difference = archive.compare(base, archive.simulate(edited, "greedy", range(20)))
    >>> difference.verdicts.wins, difference.never_played
    ('untested', ('Mark the Shelf',))
    """
    for keyword, forecast in ("base", base), ("variant", variant):
        as_instance(Forecast, keyword, forecast, "a result of archive.simulate")
    if [game.seed for game in base.outcomes] != [game.seed for game in variant.outcomes]:
        raise ValueError("Two forecasts can be compared only if they played the same seeds.")
    changed = fingerprint(base.world).changed_parts(fingerprint(variant.world))
    edited = [part.removeprefix("card ") for part in changed if part.startswith("card ")]
    edited += [
        card for card in _supplied_differently(base.world, variant.world) if card not in edited
    ]
    unused = [card for card in edited if card not in base.cards_used | variant.cards_used]
    overruling: Verdict | None = None
    if (base.policy, base.mistakes) == (variant.policy, variant.mistakes):
        if not changed and base.outcomes == variant.outcomes:
            overruling = "same"
        elif unused and _differ_only_in(unused, changed, base.world, variant.world):
            overruling = "untested"
    return measure(base, variant, overruling)._replace(
        changed=tuple(changed),
        never_played=tuple(unused),
        never_played_in_variant=tuple(
            card for card in edited if card in variant.never_played and card not in unused
        ),
    )


def measure(base: Forecast, variant: Forecast, overruling: Verdict | None) -> Difference:
    """The difference between two forecasts.

    `overruling` takes the place of the verdicts that the intervals would give.
    """
    pairs = list(zip(base.outcomes, variant.outcomes, strict=True))
    lost = sum(old.is_won and not new.is_won for old, new in pairs)
    gained = sum(new.is_won and not old.is_won for old, new in pairs)
    finished = [(old, new) for old, new in pairs if not old.stall and not new.stall]
    wins = Shift(
        base.win_rate.value, variant.win_rate.value, paired_rates(gained, lost, len(pairs))
    )
    turns = _shift([(old.turns, new.turns) for old, new in finished])
    hp = _shift([(old.hp, new.hp) for old, new in finished if not old.loop and not new.loop])
    if overruling is None and _capped_games_decide(pairs, _direction(wins.change)):
        overruling = "capped"
    return Difference(
        wins=wins,
        won_only_in_base=lost,
        won_only_in_variant=gained,
        finished_pairs=len(finished),
        turns=turns,
        hp=hp,
        verdicts=Verdicts(
            wins=overruling or _direction(wins.change),
            turns=(overruling or _direction(turns.change)) if turns else None,
            hp=(overruling or _direction(hp.change)) if hp else None,
        ),
        changed=(),
        never_played=(),
        never_played_in_variant=(),
    )


def _direction(change: Estimate) -> Verdict:
    return "higher" if change.low > 0 else "lower" if change.high < 0 else "unclear"


def _capped_games_decide(pairs: _Pairs, verdict: Verdict) -> bool:
    """Whether the verdict would change if the capped games of one side, or both, were wins."""
    if 2 * sum(bool(old.stall or new.stall) for old, new in pairs) > len(pairs):
        return True
    for base_wins_them, variant_wins_them in (True, False), (False, True), (True, True):
        changes = [
            (new.is_won or (variant_wins_them and bool(new.stall)))
            - (old.is_won or (base_wins_them and bool(old.stall)))
            for old, new in pairs
            if not (old.stall and new.stall)
        ]
        if _direction(paired_rates(changes.count(1), changes.count(-1), len(pairs))) != verdict:
            return True
    return False


def _supplied_differently(base: World, variant: World) -> list[str]:
    """The player cards with another count in the starter deck, or another place among the boons."""

    def supply(world: World) -> set[tuple[str, object]]:
        counts: Counter[str] = Counter()
        for card, copies in world.starter_deck:
            counts[card] += copies
        return {*(+counts).items()} | {
            (boon, (set_id, world.player_template(boon).rarity))
            for set_id, boons in world.boon_sets.items()
            for boon in boons
        }

    return sorted({card for card, _ in supply(base) ^ supply(variant)})


def _differ_only_in(cards: list[str], changed: list[str], base: World, variant: World) -> bool:
    """A boon set also changes when one of these cards joins it or leaves it."""

    def others(world: World, set_id: str) -> list[tuple[str, str]]:
        boons = (boon for boon in world.boon_sets.get(set_id, ()) if boon not in cards)
        return [(boon, world.player_template(boon).rarity) for boon in boons]

    parts = {f"card {card}" for card in cards} | {
        f"boon set {set_id}"
        for set_id in {*base.boon_sets, *variant.boon_sets}
        if others(base, set_id) == others(variant, set_id)
    }
    return parts.issuperset(changed)


def _shift(pairs: list[tuple[int, int]]) -> Shift | None:
    change = paired_means([new - old for old, new in pairs])
    if change is None:
        return None
    old, new = (sum(side) / len(pairs) for side in zip(*pairs, strict=True))
    return Shift(old, new, change)
