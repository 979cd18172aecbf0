"""The options that name a log of play, and say how to read it."""

import io
import os
import sys
from dataclasses import dataclass
from typing import Annotated, TypedDict

from typer import Option

from tide.planning.players.sessions import Sessions
from tide_cli.errors import CommandError
from tide_cli.inputs import options
from tide_cli.inputs.files import unreadable
from tide_cli.output.files import STANDARD_STREAM


class LogKeywords(TypedDict):
    sessions: Sessions | None
    columns: str | None
    date_order: str | None
    regular: str


@dataclass(frozen=True, slots=True)
class SessionsOptions:
    sessions_path: options.SessionsPath = None
    log_columns: Annotated[
        list[str] | None,
        options.text_option(
            "--columns", "PART=NAME,...", "The log's columns, as in player=uid,start=in,end=out."
        ),
    ] = None
    date_order: Annotated[
        str | None,
        options.text_option(
            "--date-order", "ORDER", "day-first or month-first, if the log's dates leave it open."
        ),
    ] = None
    regular: Annotated[
        str,
        Option(
            "--regular",
            metavar="DURATION",
            help="A regular's first login and last logout are at least this far apart.",
        ),
    ] = "14d"

    @property
    def path(self) -> str | None:
        return self.sessions_path

    @property
    def keywords(self) -> LogKeywords:
        """What a library question takes to read the log."""
        return LogKeywords(
            sessions=self._source(),
            columns=",".join(self.log_columns) if self.log_columns else None,
            date_order=self.date_order,
            regular=self.regular,
        )

    def _source(self) -> Sessions | None:
        if self.path is None:
            if self.log_columns or self.date_order:
                flag = "--columns" if self.log_columns else "--date-order"
                raise CommandError(f"{flag} is about a log of play.", "Add --sessions FILE.")
            return None
        if self.path == STANDARD_STREAM:
            return sys.stdin.buffer if sys.stdin else io.BytesIO()
        # A named pipe must be opened only once.
        if os.path.isfile(self.path) or os.path.isdir(self.path) or not os.path.exists(self.path):
            try:
                open(self.path, "rb").close()
            except OSError as error:
                raise unreadable(error, self.path) from None
        return self.path
