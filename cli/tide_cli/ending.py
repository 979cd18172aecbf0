"""The one place where errors and signals become a message and an exit status."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from tide import ConfigError, QuestionError, ScheduleError, WorkerLostError
from tide_cli.errors import FOUND_SOMETHING, INTERRUPTED, CommandError
from tide_cli.output.console import cannot_write, tell, tell_error, tell_findings


@contextmanager
def ending_cleanly() -> Iterator[None]:
    with _stop_signals() as received:
        try:
            yield
        except ConfigError as rejection:
            tell_findings(rejection.findings)
            tell("The file is rejected. Fix the errors above, and run this again.")
            sys.exit(FOUND_SOMETHING)
        except QuestionError as mistake:
            _fail(CommandError.of(mistake))
        except ScheduleError as refusal:
            _fail(CommandError(str(refusal)))
        except WorkerLostError:
            message = "A worker process was stopped, perhaps for want of memory."
            _fail(CommandError(message, "Try again with --jobs 1."))
        except CommandError as error:
            _fail(error)
        except OSError as error:
            if error.filename is None:  # such as help, which typer prints itself
                _fail(cannot_write(error))
            _fail(CommandError(f"Cannot use {error.filename}: {error.strerror}."))
        except (KeyboardInterrupt, SystemExit) as ending:
            if isinstance(ending, SystemExit) and ending.code != INTERRUPTED:
                raise
            by = received[0] if received else signal.SIGINT
            tell("Interrupted." if by == signal.SIGINT else f"Stopped by {by.name}.")
            sys.exit(128 + by)


@contextmanager
def _stop_signals() -> Iterator[list[signal.Signals]]:
    """A request to stop unwinds as Ctrl-C does, so that no worker or temporary file is left."""
    received: list[signal.Signals] = []

    def stop(number: int, _: object) -> None:
        received.append(signal.Signals(number))
        raise KeyboardInterrupt

    before = {}
    if threading.current_thread() is threading.main_thread():
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                before[number] = signal.signal(number, stop)
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _fail(error: CommandError) -> NoReturn:
    tell_error(error)
    sys.exit(error.status)
