"""A game at the terminal: the log that keeps up with it, and what a person types, made into
actions.
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from tide.archive import limits
from tide.archive.bots.player import Player, PolicyName
from tide.archive.bots.playing import play_out
from tide.archive.engine.actions import (
    Action,
    ChooseBoon,
    DiscardHazard,
    EndTurn,
    IllegalActionError,
    PlayCard,
)
from tide.archive.engine.game import Step, step
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.legal import hand_as_seen, openings, other_cards, targets
from tide.archive.engine.state import Card, PlayerCard, State, find
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log, log_text
from tide.archive.logs.replay import Replay
from tide.archive.ways import Selection, Way
from tide.archive.wording import between
from tide.common.wording import listed
from tide.source.text import as_text
from tide_cli.errors import CommandError
from tide_cli.output.console import screen_of, tell, write_out
from tide_cli.output.destination import Output
from tide_cli.output.files import STANDARD_STREAM, Claim, claim, same_file
from tide_cli.render.blocks import Block, Text
from tide_cli.render.shell import command_line
from tide_cli.render.terminal import render_terminal
from tide_cli.reports.archive import board
from tide_cli.reports.archive.board import look_up, own_deck
from tide_cli.reports.archive.common import OpenedCards, loop_words, stall_words
from tide_cli.reports.archive.narration import ending, narrate
from tide_cli.reports.archive.replay import ReplayReport

_TERMINAL = Output("table")


def show(blocks: Iterable[Block]) -> None:
    _TERMINAL.write(render_terminal(blocks, _TERMINAL.screen))


class SavedGame:
    def __init__(self, opened: OpenedCards, log: Log, so_far: Replay, file: Claim) -> None:
        self.opened = opened
        self.log = Log(
            log.seed,
            world=opened.source,
            threat=opened.threat,
            starter=opened.starter,
            settings=opened.settings,
            fingerprint=fingerprint(opened.world),
            passive=log.passive,
            policy=None if log.actions else log.policy,
        )
        self.opening = so_far.opening
        self.moves = list(so_far.moves)
        self.path = file.path
        self._file = file
        self._save()

    @property
    def game(self) -> Replay:
        return Replay(self.opening, tuple(self.moves), None)

    @property
    def state(self) -> State:
        return self.moves[-1][1].state if self.moves else self.opening.state

    def take(self, action: Action) -> Step:
        if len(self.moves) >= limits.LOG_ACTIONS:
            message = f"{self.path} is full: a log holds {limits.LOG_ACTIONS:,} actions."
            raise CommandError(message, "Start another game.")
        taken = step(self.state, action)
        self.moves.append((action, taken))
        self._save()
        return taken

    def undo(self) -> None:
        self.moves.pop()
        self._save()

    def watch(self, name: PolicyName, *, mistakes: float, cap: int) -> None:
        who = f"{name} with {100 * mistakes:g}% mistakes" if mistakes else name
        if self.log.policy:
            self.log = replace(self.log, policy=who)
        bot = Player(self.state.world, name, mistakes).bot_for(self.log.seed)
        played = play_out(
            GameInPlay(self.state), bot, min(cap, limits.LOG_ACTIONS - len(self.moves))
        )
        for action in played.actions:
            self.moves.append((action, step(self.state, action)))
        self._save()
        page = list(ReplayReport(self.opened, replace(self.log, policy=who), self.game).page())
        if played.loop:
            loop = loop_words(played.loop, self.state.world)
            page.append(Text(f"Exploit: in turn {played.loop.turn}, {loop}.", "warning"))
        if played.stall:
            why = stall_words(played.stall, self.state.world)
            page.append(Text(f"The {name} policy was stopped: {why}.", "warning"))
        show(page)

    def close(self) -> None:
        self._save()
        command = ["play", "--resume"] if self.state.status == "playing" else ["replay"]
        purpose = "go on" if self.state.status == "playing" else "see it again"
        tell(f"Saved to {self.path}. To {purpose}:")
        tell(f"  tide archive {command_line([*command, self.path, *self.opened.options])}")

    def _save(self) -> None:
        actions = tuple(action for action, _ in self.moves)
        self._file.write([log_text(replace(self.log, actions=actions))])


def claim_log(
    asked: str | None, own_log: str | None, *, seed: int, force: bool, spared: list[str | None]
) -> Claim:
    """Where to save a game. `own_log` is a resumed log, which may be written back to."""
    if asked is None and own_log is not None and os.path.isfile(own_log):
        asked = own_log
    elif asked is None:
        names = (f"archive-{seed}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        asked = next(name for name in names if not os.path.lexists(name))
    elif asked == STANDARD_STREAM or asked.lower().endswith(".toml"):
        raise CommandError(f"--log: {asked} cannot hold a log.", "Name a file that ends in .json.")

    def another_game(path: str) -> str | None:
        if not os.path.isfile(path) or (own_log and same_file(path, own_log)):
            return None
        return f"already exists, and --resume {command_line([path])} goes on with it"

    return claim(asked, "--log", inputs=spared, precious=another_game, force=force)


_LONGEST_LINE = 10_000


class Quit(Exception):
    """The player is done for now, or has nothing more to say."""


class Cancel(Exception):
    """The player thinks better of the card being played."""


def ask(prompt: str) -> list[str]:
    """The words of the next line, in lower case. "d14" is two of them."""
    screen = screen_of(sys.stdout)
    write_out([screen.paint(f"{screen.safe(prompt)}> ", "strong")], screen.encoding)
    raw = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
    line = as_text(raw).strip()
    if not raw or not sys.stdin.isatty():
        # A terminal echoes what is typed. From a pipe, this keeps the transcript whole.
        write_out([screen.safe(line), "\n"], screen.encoding)
    words = re.findall(r"[0-9]+|[^\s,0-9]+", line.lower())
    if not raw or words in (["q"], ["quit"], ["exit"]):
        raise Quit
    return words


def say(text: str) -> None:
    show([Text(text, "warning")])


def select(prompt: str, numbers: Sequence[str], sizes: range = range(1, 2)) -> tuple[str, ...]:
    """Some of `numbers`, in the order in which they were typed."""
    while True:
        words = ask(prompt)
        if words in (["c"], ["cancel"]):
            raise Cancel
        if len(words) in sizes and len(set(words) & set(numbers)) == len(words):
            return tuple(words)
        wanted = between(sizes.start, min(sizes[-1], len(numbers)), "number")
        say(f"Type {wanted} out of {listed(numbers)}, or c to cancel.")


def converse(saved: SavedGame) -> None:
    """Until the game ends, or the player leaves."""
    show(board.welcome(saved.opened, saved.log.seed, saved.state, not saved.moves))
    try:
        while saved.state.status == "playing":
            _show_apart(*board.board(saved.state))
            while not _obey(saved, ask("")):
                pass
    except Quit:
        return
    _show_apart(ending(saved.game))


def _show_apart(*blocks: Block) -> None:
    write_out(["\n"])
    show(blocks)


def _obey(saved: SavedGame, words: list[str]) -> bool:
    """True if the board should be shown again."""
    state = saved.state
    match words:
        case []:
            return True
        case ["h" | "help" | "?"]:
            show(board.help_page(state.world))
        case ["p" | "pile"]:
            show(board.discard_pile(state))
        case ["k" | "deck"]:
            show(own_deck(state))
        case ["r" | "read" | "card" | "cards" | "?", *name]:
            show(look_up(state, " ".join(name)))
        case ["u" | "undo"] if saved.moves:
            saved.undo()
            show([Text("Took back the last action.")])
            return True
        case ["u" | "undo"]:
            say("There is nothing to undo.")
        case _:
            return _act(saved, words)
    return False


def _act(saved: SavedGame, words: list[str]) -> bool:
    before = saved.state
    try:
        action = _action(before, words)
        taken = saved.take(action)
    except Cancel as cancel:
        say(str(cancel) or "Cancelled.")
        return False
    except IllegalActionError as refusal:
        say(refusal.message)
        return False
    _show_apart(Text(narrate(before, action, taken, as_seen=True)))
    return True


def _action(state: State, words: list[str]) -> Action:
    if state.offers:
        boons = {str(n): boon for n, boon in enumerate(state.offers[0].boons, 1)}
        if len(words) != 1 or words[0] not in boons:
            raise Cancel(f"Choose a boon first: type a number from 1 to {len(boons)}.")
        return ChooseBoon(boons[words[0]].id)
    match words:
        case ["e" | "end"] | ["end", "turn"]:
            return EndTurn()
        case ["d" | "discard", number]:
            return DiscardHazard(number)
        case [number] | ["play", number] if number.isdigit():
            return _play(state, number, None)
        case [number, aim] | [number, "on", aim] | ["play", number, aim] if number.isdigit():
            return _play(state, number, aim)
    raise Cancel(board.KEYS)


def _play(state: State, number: str, aim: str | None) -> PlayCard:
    """The action for a card, once all that it needs is chosen.

    `aim` is the card to hit, or else to discard, if the player has already named it.
    """
    card, view = find(hand_as_seen(state), number), state.view()
    if card is None:
        return PlayCard(number)  # The engine's refusal lists the hand.
    if not isinstance(card, PlayerCard):
        fix = f" To discard it, type d {number}." if card.template.discardable else ""
        raise Cancel(f"{card.template.name} is a hazard.{fix}")
    ways = [way for playable, way, _ in openings(view) if playable is card]
    if not ways:
        raise Cancel(f"{card.template.name} cannot be played: it {board.obstacle(view, card)}.")
    others = other_cards(view.cards, card)
    if aim is not None:
        ways = [
            way
            for way in ways
            if (find(targets(view, way), aim) if way.needs_target else None)
            or (not way.needs_target and way.needs_discard and find(others, aim))
        ]
        if not ways:
            why = (
                ": it is concealed"
                if find(view.hazards, aim) != find(view.unconcealed, aim)
                else ""
            )
            raise Cancel(f"{card.template.name} cannot be played on {aim}{why}.")
    way = _choose_way(state, ways, must_ask=aim is None and len(card.template.ways) > 1)
    target = discard = None
    if way.needs_target:
        target, aim = aim or _one_of("On which hazard?", targets(view, way)), None
    if way.needs_discard:
        discard = aim or _one_of("Discard which card?", others)
    return PlayCard(
        number,
        way.choice,
        target_id=target,
        discard_id=discard,
        destroy_ids=_destroys(others, way),
        return_ids=_returns(state, way),
        recall_ids=_recalls(state, way),
    )


def _choose_way(state: State, ways: list[Way], must_ask: bool) -> Way:
    if len(ways) == 1 and not must_ask:
        return ways[0]
    show([board.ways_table(ways, state.world)])
    [number] = select("Which? ", [str(n + 1) for n in range(len(ways))])
    return ways[int(number) - 1]


def _one_of(question: str, cards: Sequence[Card]) -> str:
    if len(cards) == 1:
        return cards[0].id
    show([board.choices(question, cards)])
    return select("Which? ", [card.id for card in cards])[0]


def _destroys(others: Sequence[PlayerCard], way: Way) -> tuple[str, ...]:
    if not (way.destroys and others):
        return ()
    how_many = between(way.destroys.least, min(way.destroys.most, len(others)), "card")
    show([board.choices(f"Destroy {how_many}, for good:", others)])
    return _several(others, way.destroys)


def _returns(state: State, way: Way) -> tuple[str, ...]:
    hazards = state.view().hazards
    if not (way.returns and hazards):
        return ()
    how_many = between(way.returns.least, min(way.returns.most, len(hazards)), "hazard")
    show([board.choices(f"Shuffle {how_many} back into the world deck:", hazards)])
    return _several(hazards, way.returns)


def _recalls(state: State, way: Way) -> tuple[str, ...]:
    if not (way.recalls and state.player_discard):
        return ()
    show(board.discard_chooser(state, way.recalls))
    return _several(state.player_discard, way.recalls)


def _several(cards: Sequence[Card], wanted: Selection) -> tuple[str, ...]:
    prompt = "Which? " if wanted.least else "Which (Enter for none)? "
    return select(prompt, [card.id for card in cards], wanted.sizes)
