"""Two forecasts of the same seeds: what changed, and how far the games bear that out."""

from collections import Counter
from typing import Literal, NamedTuple

from tide.archive.forecast.outcome import Outcome
from tide.archive.forecast.summary import Forecast
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.world import World
from tide.common.statistics import Estimate, paired_means, paired_rates
from tide.common.wording import share

Verdict = Literal[
    "higher", "lower", "depends-on-player", "unclear", "same", "untested", "capped", "unchecked"
]
Side = Literal["base", "variant"]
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


class HabitCheck(NamedTuple):
    """A measure in the two worlds, when both are played by the `habits` of one."""

    measure: str
    habits: Side
    shift: Shift


class Difference(NamedTuple):
    """The variant less the base, seed by seed. Turns use the seeds that end in both, and hp and
    `damage` (the hp lost in a game) those of them with no loop.

    `changed` names the parts of the world that differ. `never_played` are the edited cards that
    no game of either played or met, and `never_played_in_variant` those that only the base did.

    Each of `verdicts`, and `damage_verdict`, is "higher" or "lower"; "depends-on-player" if the
    bot's changed habits made the difference, as `habit_checks` show; "unclear" if the interval
    includes 0, or the edit cannot be told from the habits; "same" if every seed gave the same;
    "untested" if every edit is to a card that was never played; "capped" if finishing the capped
    games could change the verdict on wins; or "unchecked" if work was stopped before that check.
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
    damage: Shift | None = None
    damage_verdict: Verdict | None = None
    habit_checks: tuple[HabitCheck, ...] = ()

    def __repr__(self) -> str:
        return f"From the base to the variant: {self.in_words()}."

    def in_words(self) -> str:
        """Internal: each measure on both sides, with its verdict."""
        measures = []
        for name, verdict in self.all_verdicts().items():
            if shift := getattr(self, name):
                ends = (share(mean) if name == "wins" else f"{mean:.1f}" for mean in shift[:2])
                measures.append(f"{name} {' to '.join(ends)} ({verdict})")
        return ", ".join(measures)

    def all_verdicts(self) -> dict[str, Verdict | None]:
        """Internal: the verdict on each measure."""
        return {**self.verdicts._asdict(), "damage": self.damage_verdict}

    def with_verdict(self, name: str, verdict: Verdict) -> "Difference":
        """Internal: this difference, with another verdict on one measure."""
        if name == "damage":
            return self._replace(damage_verdict=verdict)
        return self._replace(verdicts=self.verdicts._replace(**{name: verdict}))

    def check_of(self, name: str) -> HabitCheck | None:
        """Internal: the check of one measure, if it was made."""
        return next((check for check in self.habit_checks if check.measure == name), None)

    def to_dict(self) -> dict[str, object]:
        """Its keys, as under `difference` in the command's JSON."""
        data: dict[str, object] = {
            key: list(value) if type(value) is tuple else value
            for key, value in self._asdict().items()
            if key not in ("verdicts", "damage_verdict", "habit_checks")
        }
        return data | measures_data(self, sides=("base", "variant"))


def measures_data(difference: Difference, sides: tuple[str, str]) -> dict[str, object]:
    """The measures as JSON, with their two means under the keys `sides`."""

    def figures(shift: Shift) -> dict[str, object]:
        return {sides[0]: shift.base, sides[1]: shift.variant, **shift.change._asdict()}

    data: dict[str, object] = dict.fromkeys(difference.all_verdicts())
    for key, verdict in difference.all_verdicts().items():
        if shift := getattr(difference, key):
            fixed = None
            if check := difference.check_of(key):
                fixed = {"habits": sides[check.habits == "variant"], **figures(check.shift)}
            data[key] = {**figures(shift), "verdict": verdict, "same_habits": fixed}
    return data


def difference_between(base: Forecast, variant: Forecast) -> Difference:
    """What the games of two worlds show, before any check of the bot's habits."""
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
    difference = measure(base, variant, overruling)
    for name, verdict in difference.all_verdicts().items():
        is_level = verdict == "unclear" and not any(getattr(difference, name).change)
        if is_level or (verdict == "unclear" and base.outcomes == variant.outcomes):
            difference = difference.with_verdict(name, "same")
    return difference._replace(
        changed=tuple(changed),
        never_played=tuple(unused),
        never_played_in_variant=tuple(
            card for card in edited if card in variant.never_played and card not in unused
        ),
    )


def measure(base: Forecast, variant: Forecast, overruling: Verdict | None = None) -> Difference:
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
    plain = [(old, new) for old, new in finished if not old.loop and not new.loop]
    hp = _shift([(old.hp, new.hp) for old, new in plain])
    damage = _shift([(old.damage, new.damage) for old, new in plain])
    if overruling is None and _capped_games_decide(pairs, direction(wins.change)):
        overruling = "capped"
    return Difference(
        wins=wins,
        won_only_in_base=lost,
        won_only_in_variant=gained,
        finished_pairs=len(finished),
        turns=turns,
        hp=hp,
        damage=damage,
        damage_verdict=(overruling or direction(damage.change)) if damage else None,
        verdicts=Verdicts(
            wins=overruling or direction(wins.change),
            turns=(overruling or direction(turns.change)) if turns else None,
            hp=(overruling or direction(hp.change)) if hp else None,
        ),
        changed=(),
        never_played=(),
        never_played_in_variant=(),
    )


def direction(change: Estimate) -> Verdict:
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
        if direction(paired_rates(changes.count(1), changes.count(-1), len(pairs))) != verdict:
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
