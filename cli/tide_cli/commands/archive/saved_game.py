"""A game in progress, and the log that keeps up with it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from tide.archive import limits
from tide.archive.bots.player import Player, PolicyName
from tide.archive.bots.playing import play_out
from tide.archive.engine.actions import Action
from tide.archive.engine.game import Step, step
from tide.archive.engine.in_play import GameInPlay
from tide.archive.engine.state import State
from tide.archive.logs.fingerprint import fingerprint
from tide.archive.logs.log import Log, log_text
from tide.archive.logs.replay import Replay
from tide_cli.errors import CommandError
from tide_cli.output.console import tell
from tide_cli.output.destination import Output
from tide_cli.output.files import STANDARD_STREAM, write_file
from tide_cli.render.blocks import Block, Text
from tide_cli.render.shell import command_line
from tide_cli.render.terminal import render_terminal
from tide_cli.reports.archive.common import Opened, loop_words, stall_words
from tide_cli.reports.archive.replay import ReplayReport

_TERMINAL = Output("table", None)


def show(blocks: Iterable[Block]) -> None:
    _TERMINAL.write(render_terminal(blocks, _TERMINAL.screen))


class SavedGame:
    def __init__(self, opened: Opened, log: Log, so_far: Replay, path: str) -> None:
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
        self.path = path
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
        write_file(self.path, [log_text(replace(self.log, actions=actions))])


def choose_log_path(
    asked: str | None, own_log: str | None, *, seed: int, force: bool, spared: list[str | None]
) -> str:
    """`own_log` is a resumed log that may be written back to. Nothing else is ever replaced."""
    if asked is None:
        if own_log is not None and os.path.isfile(own_log):
            return own_log
        names = (f"archive-{seed}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        return next(name for name in names if not os.path.lexists(name))
    if asked == STANDARD_STREAM or asked.lower().endswith(".toml"):
        raise CommandError(f"--log: {asked} cannot hold a log.", "Name a file that ends in .json.")
    if os.path.isfile(asked) and not force and not _is_same(asked, own_log):
        help = f"Go on with it by --resume {command_line([asked])}, or add --force to replace it."
        raise CommandError(f"{asked} already exists.", help)
    if any(_is_same(asked, path) for path in spared):
        raise CommandError(f"--log: {asked} is among the world's files.", "Name another file.")
    return asked


def _is_same(path: str, other: str | None) -> bool:
    return other is not None and os.path.realpath(path) == os.path.realpath(other)
