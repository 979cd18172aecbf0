"""Who plays: a policy, and how often it makes a mistake by taking any legal action at random."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal, NamedTuple, SupportsFloat, get_args

from tide.archive import limits
from tide.archive.bots.greedy import Greedy
from tide.archive.bots.habits import OldHabits, as_believed
from tide.archive.bots.practice import Practice
from tide.archive.bots.search import LookAhead
from tide.archive.engine.actions import Action, ChooseBoon, DiscardHazard, EndTurn, PlayCard
from tide.archive.engine.dice import Dice, seeded
from tide.archive.engine.game import unshuffled
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import discardable, openings, other_cards, targets
from tide.archive.engine.state import Card, PlayerCard, State, View
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.ways import Selection, Way
from tide.archive.world import World
from tide.common.errors import wrong_type
from tide.source import BadValue
from tide.source.values import read_choice

_END_TURN = EndTurn()


def uniform_action(dice: Dice, view: View) -> Action:
    if view.offer:
        return ChooseBoon(view.offer.boons[dice.below(len(view.offer.boons))].id)
    # One roll picks an action by its place among all the legal ones.
    plays = openings(view)
    total = 1
    for hazard in view.hazards:
        total += hazard.template.discardable
    for _, _, count in plays:
        total += count
    place = dice.below(total)
    for card, way, count in plays:
        if place < count:
            return _play_number(place, card, way, view, dice)
        place -= count
    hazards = discardable(view)
    return DiscardHazard(hazards[place].id) if place < len(hazards) else _END_TURN


def _play_number(place: int, card: PlayerCard, way: Way, view: View, dice: Dice) -> PlayCard:
    target = discard = None
    if way.needs_target:
        hittable = targets(view, way)
        place, pick = divmod(place, len(hittable))
        target = hittable[pick].id
    if way.needs_discard:
        others = other_cards(view.cards, card)
        discard = others[place % len(others)].id
    returns = _any_selection(way.returns, view.hazards, dice) if way.returns else ()
    recalls = _any_selection(way.recalls, view.player_discard, dice) if way.recalls else ()
    destroys: tuple[str, ...] = ()
    if way.destroys:
        destroys = _any_selection(way.destroys, other_cards(view.cards, card), dice)
    return PlayCard(
        card.id,
        way.choice,
        target_id=target,
        discard_id=discard,
        return_ids=returns,
        recall_ids=recalls,
        destroy_ids=destroys,
    )


def _any_selection(wanted: Selection, pile: Sequence[Card], dice: Dice) -> tuple[str, ...]:
    """A random selection of cards.

    This has rolls of its own, since there can be more selections than one roll tells apart.
    """
    totals = wanted.totals(len(pile))
    size = wanted.least + bisect_right(totals, dice.below(totals[-1])) - 1
    if not size:
        return ()
    if size == 1:
        return (pile[dice.below(len(pile))].id,)
    places = dice.picks(range(len(pile)), size)
    return tuple([pile[place].id for place in (places if wanted.ordered else sorted(places))])


Policy = Callable[[View], Action]
PolicyName = Literal["greedy", "search", "random"]

# These keep a policy's rolls, and its mistakes, apart from those of the game with the same seed.
_POLICY_SALT = 0xA5A5A5A5
_MISTAKE_SALT = 0x5A5A5A5A

_PRACTICES_KEPT = 16
_practices: dict[str, Practice] = {}


class Bot(NamedTuple):
    """A player in one game. `is_built_in` is false for a policy of the caller's own."""

    choose: Policy
    choose_when_stuck: Policy | None
    needs_memory: bool
    is_built_in: bool


class Player:
    """A policy in a world. With `habits`, it plays as it would in that other world."""

    def __init__(
        self,
        world: World,
        policy: PolicyName | Policy,
        mistakes: float = 0,
        habits: World | None = None,
    ) -> None:
        if isinstance(policy, str):
            try:
                read_choice(policy, get_args(PolicyName))
            except BadValue as bad:
                raise ValueError(f"policy: {bad}") from None
        elif not callable(policy):
            raise wrong_type("policy", policy, "a name, or a function from a View to an action")
        if not isinstance(mistakes, SupportsFloat):
            raise wrong_type("mistakes", mistakes, "a number from 0 to 1")
        if not 0 <= float(mistakes) <= 1:
            raise ValueError(f"mistakes is {mistakes}. Pass a share of moves, from 0 to 1.")
        self.world = world
        self.policy = policy
        self.mistakes = float(mistakes)
        self._believer = Player(as_believed(world, habits), policy, mistakes) if habits else None

    @property
    def name(self) -> str:
        if isinstance(self.policy, str):
            return self.policy
        return getattr(self.policy, "__name__", type(self.policy).__name__)

    @property
    def is_slow(self) -> bool:
        return self.policy == "search"

    @property
    def default_games(self) -> int:
        return limits.DEFAULT_SEARCH_GAMES if self.is_slow else limits.DEFAULT_GAMES

    @property
    def plays_as_usual(self) -> bool:
        """Whether its habits are this world's own. Only search learns more than the cards' text."""
        if self._believer is None:
            return True
        if self.is_slow:
            return self._believer._digest == self._digest
        world, believed = self.world, self._believer.world
        return believed.threat == world.threat and all(
            believed.templates[name] == card for name, card in world.templates.items()
        )

    def bot_in(self, game: GameInPlay, seed: int) -> Bot:
        """The bot for a game that has been dealt, with any habits from another world."""
        own = self.bot_for(seed)
        if self._believer is None:
            return own
        old = self._believer.bot_for(seed)
        habits = OldHabits(game, self._believer.world, needs_memory=own.needs_memory)

        def by_habit(policy: Policy, otherwise: Policy, view: View) -> Action:
            return habits.carried_over(policy(habits.shown(view)), view) or otherwise(view)

        when_stuck = old.choose_when_stuck
        return own._replace(
            choose=partial(by_habit, old.choose, own.choose),
            choose_when_stuck=when_stuck
            and partial(by_habit, when_stuck, own.choose_when_stuck or own.choose),
        )

    def bot_for(self, seed: int) -> Bot:
        choose: Policy
        when_stuck: Policy | None = None
        if not isinstance(self.policy, str):
            choose = self.policy
        elif self.policy == "greedy":
            choose, when_stuck = self._greedy, self._greedy.when_stuck
        elif self.policy == "random":
            choose = partial(uniform_action, Dice(seeded(seed ^ _POLICY_SALT)))
        else:
            dice = Dice(seeded(seed ^ _POLICY_SALT))
            choose = LookAhead(self.world, self._practice(), dice)
        if self.mistakes:
            slipping = partial(_slipping, self.mistakes, Dice(seeded(seed ^ _MISTAKE_SALT)))
            choose = partial(slipping, choose)
            when_stuck = when_stuck and partial(slipping, when_stuck)
        is_built_in = isinstance(self.policy, str)
        return Bot(choose, when_stuck, self.is_slow or not is_built_in, is_built_in)

    @cached_property
    def cards(self) -> State:
        return unshuffled(self.world)

    @cached_property
    def _greedy(self) -> Greedy:
        return Greedy(self.world)

    @cached_property
    def _digest(self) -> str:
        return fingerprint(self.world).digest

    def _practice(self) -> Practice:
        """What practice games teach of this world.

        Practice is slow and depends on the world alone, so it is kept.
        """
        if self._digest not in _practices:
            if len(_practices) >= _PRACTICES_KEPT:
                _practices.clear()
            _practices[self._digest] = Practice(replace(self.world, reward_rule=None))
        return _practices[self._digest]


def _slipping(mistakes: float, dice: Dice, policy: Policy, view: View) -> Action:
    return uniform_action(dice, view) if dice.roll() < mistakes else policy(view)
