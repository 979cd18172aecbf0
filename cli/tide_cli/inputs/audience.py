"""The options that say who plays: a file of weekly hours, or a log of play and how to read it."""

import io
import os
import sys
from dataclasses import dataclass
from typing import Annotated, TypedDict

from typer import Option

from tide.config.players import Player
from tide.config.reading import read_player_file
from tide.planning.asking.question import Players
from tide.planning.dockings.hours import USUAL_VISIT
from tide.planning.players.who import USUAL_REGULAR, Sessions
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import read_document, unreadable
from tide_cli.output.console import tell_warnings
from tide_cli.output.files import STANDARD_STREAM


class WhoKeywords(TypedDict, total=False):
    players: Players | None
    min_visit: str
    sessions: Sessions | None
    columns: str | None
    date_order: str | None
    bridge: str | None
    regular: str


@dataclass(frozen=True, slots=True)
class AudienceOptions:
    players_path: Annotated[
        str | None,
        options.text_option(
            "--players", "FILE", "Read [[player]] tables from here, not from the config."
        ),
    ] = None
    min_visit: Annotated[
        str,
        Option("--min-visit", metavar="DURATION", help="The least play that catches a docking."),
    ] = USUAL_VISIT
    sessions_path: Annotated[
        str | None,
        options.text_option(
            "--sessions", "FILE", "A log of play, as CSV or TSV, or - for standard input."
        ),
    ] = None
    log_columns: Annotated[
        list[str] | None,
        options.text_option(
            "--columns",
            "PART=NAME,...",
            "The log's columns, as in player=uid,start=in,end=out; or its two events, as in "
            "login=hello,logout=bye.",
        ),
    ] = None
    date_order: Annotated[
        str | None,
        options.text_option(
            "--date-order", "ORDER", "day-first or month-first, if the log's dates leave it open."
        ),
    ] = None
    bridge: Annotated[
        str | None,
        options.text_option(
            "--bridge", "DURATION", "Join a player's rows that are at most this far apart."
        ),
    ] = None
    regular: Annotated[
        str,
        Option(
            "--regular",
            metavar="DURATION",
            help="A regular's first login and last logout are at least this far apart.",
        ),
    ] = USUAL_REGULAR

    @property
    def paths(self) -> tuple[str | None, str | None]:
        return self.players_path, self.sessions_path

    def read(self) -> WhoKeywords:
        """The keywords that a question takes. It reads the players' file, so call it once."""
        return WhoKeywords(
            players=read_players(self.players_path),
            min_visit=self.min_visit,
            sessions=self._source(),
            columns=",".join(self.log_columns) if self.log_columns else None,
            date_order=self.date_order,
            bridge=self.bridge,
            regular=self.regular,
        )

    def _source(self) -> Sessions | None:
        if (path := self.sessions_path) is None:
            given = {
                "columns": self.log_columns,
                "date-order": self.date_order,
                "bridge": self.bridge,
            }
            if flag := next((flag for flag, value in given.items() if value), None):
                raise CommandError(f"--{flag} is about a log of play.", "Add --sessions FILE.")
            return None
        if path == STANDARD_STREAM:
            return sys.stdin.buffer if sys.stdin else io.BytesIO()
        # A named pipe must be opened only once.
        if os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path):
            try:
                open(path, "rb").close()
            except OSError as error:
                raise unreadable(error, path) from None
        return path


def read_players(path: str | None) -> tuple[Player, ...] | None:
    """None, for the config's own, if no file is named."""
    if path is None:
        return None
    players, warnings = read_player_file(read_document(path))
    tell_warnings(warnings)
    return players
