"""What every command does between its question and its report."""

from tide.planning.asking.question import Question
from tide_cli.errors import with_flags
from tide_cli.output.console import tell_warning
from tide_cli.reports.context import Context, Opened


def context_of(opened: Opened, question: Question) -> Context:
    """Tells the question's notes too, so call it once the library has read every option."""
    for note in dict.fromkeys(question.notes):
        tell_warning(with_flags(note))
    return Context.of(opened, question)
