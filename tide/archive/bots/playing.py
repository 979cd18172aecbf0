"""A bot's game from start to end: through loops and ruts, and up to a cap."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tide.archive import events as ev
from tide.archive.bots.player import Bot
from tide.archive.engine.actions import Action, EndTurn, IllegalActionError, Refusal
from tide.archive.engine.game import carry_out
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import check
from tide.archive.engine.state import hazards_in

# Cards loop if, among a turn's last plays, one of them comes round this often.
_LAST_PLAYS = 40
_REPEATS = 5
# How far into a turn a loop is first looked for. Honest turns seldom run so long, and once a game
# has had one loop, the rest are left sooner.
_FIRST_LOOK, _SOONER_LOOK, _LOOK_EVERY = 30, 12, 4
# A loop that hits hazards is getting somewhere, and may run this long.
_IDLE_PLAYS, _LONGEST_TURN = 12, 120
# A bot is stuck once it has cleared and discarded no hazard for this many turns.
_IDLE_TURNS = 5

_RIDDANCE = frozenset({ev.HazardCleared, ev.HazardDiscarded})


class Stall(NamedTuple):
    """Why a game had to be stopped.

    `cards` are those that loop in an endless turn, and otherwise the hazards in hand.
    """

    kind: Literal["endlessTurn", "unfinished", "pileOverLimit", "endlessEffect"]
    cards: tuple[str, ...]


class Loop(NamedTuple):
    """Cards that kept bringing each other back in one turn, and what that turn had gained by
    the time that the bot left off."""

    turn: int
    cards: tuple[str, ...]
    hp_gained: int
    energy_gained: int


class Playthrough(NamedTuple):
    """How a bot's game went.

    `stall` is None if the game came to its end. `loop` is the first that the bot left.
    """

    actions: list[Action]
    stall: Stall | None
    loop: Loop | None
    was_stuck: bool


def play_out(game: GameInPlay, bot: Bot, cap: int) -> Playthrough:
    """Let a bot play on, until the game ends or `cap` actions have been taken.

    Nobody looks at the states on the way, so this changes `game`, which is quicker than `step`.
    A built-in bot leaves a loop by not seeing its cards for the rest of the turn.
    """
    choose, choose_when_stuck, needs_memory, is_built_in = bot
    actions: list[Action] = []
    stall = loop = None
    set_aside: tuple[str, ...] = ()
    turn_began = turn_events = idle_turns = 0
    next_look, was_stuck = _FIRST_LOOK, False
    while game.status == "playing":
        if len(actions) >= cap:
            stall = _why_unfinished(game, game.events[turn_events:])
            break
        if len(actions) >= next_look and is_built_in:
            next_look += _LOOK_EVERY
            events = game.events[turn_events:]
            is_long = len(actions) - turn_began >= _LONGEST_TURN
            if (is_long or _is_idle(events)) and (cards := _looping_cards(events)):
                set_aside += cards
                loop = loop or _loop(game, cards, events)
        view = game.state().view() if needs_memory else game.glance()
        if set_aside:
            view = view._replace(cards=[c for c in view.cards if c.template.id not in set_aside])
        action = choose(view)
        if not is_built_in:
            check(game.state(), action)
        try:
            carry_out(game, action)
        except IllegalActionError as error:
            is_pile = error.refusal is Refusal.PILE_OVER_LIMIT
            stall = Stall("pileOverLimit" if is_pile else "endlessEffect", _held_hazards(game))
            break
        actions.append(action)
        if type(action) is EndTurn:
            if choose_when_stuck and game.status == "playing":
                is_idle = _RIDDANCE.isdisjoint(map(type, game.events[turn_events:]))
                idle_turns = idle_turns + 1 if is_idle else 0
                if idle_turns >= _IDLE_TURNS:
                    choose, was_stuck = choose_when_stuck, True
            turn_began, turn_events, set_aside = len(actions), len(game.events), ()
            next_look = turn_began + (_SOONER_LOOK if loop else _FIRST_LOOK)
    return Playthrough(actions, stall, loop, was_stuck)


def _looping_cards(turn: Sequence[ev.Event]) -> tuple[str, ...]:
    played = [event.card for event in turn if isinstance(event, ev.CardPlayed)]
    repeats = Counter((card.id, card.template.id) for card in played[-_LAST_PLAYS:])
    if max(repeats.values(), default=0) < _REPEATS:
        return ()
    return tuple(sorted({template for (_, template), count in repeats.items() if count > 1}))


def _is_idle(turn: Sequence[ev.Event]) -> bool:
    plays = 0
    for event in reversed(turn):
        if type(event) is ev.ProgressDealt or type(event) in _RIDDANCE:
            break
        plays += isinstance(event, ev.CardPlayed)
    return plays >= _IDLE_PLAYS


def _loop(game: GameInPlay, cards: tuple[str, ...], turn: Sequence[ev.Event]) -> Loop:
    gained: Counter[str] = Counter()
    for event in turn:
        if isinstance(event, ev.MeterChanged):
            gained[event.meter] += event.change
        elif isinstance(event, ev.CardPlayed):
            gained["energy"] -= event.card.template.energy_cost
    return Loop(game.turns_ended + 1, cards, hp_gained=gained["hp"], energy_gained=gained["energy"])


def _why_unfinished(game: GameInPlay, turn: Sequence[ev.Event]) -> Stall:
    if cards := _looping_cards(turn):
        return Stall("endlessTurn", cards)
    return Stall("unfinished", _held_hazards(game))


def _held_hazards(game: GameInPlay) -> tuple[str, ...]:
    return tuple(sorted({hazard.template.id for hazard in hazards_in(game.hand)}))
