"""What can be wrong with a file of answers, as findings that a code host can show."""

from collections.abc import Sequence

from tide.common.wording import counted, listed, some
from tide.conformance.checking import LayerResult, Verdict
from tide.conformance.reading import AnswerFile
from tide.source import Problem, Rule

WRONG_ANSWER = Rule(
    "wrong-answer",
    "error",
    "The engine's answer differs from tide's.",
    "The game would not do what tide forecasts.",
)
MISSING_ANSWER = Rule(
    "missing-answer",
    "error",
    "A case has no answer, or is gone from the file.",
    "What the engine has not answered is not checked.",
)
STALE_ANSWERS = Rule(
    "stale-answers",
    "error",
    "The answers were made for another config.",
    "They do not show that the engine is right for this one.",
)
DAMAGED_ANSWERS = Rule(
    "damaged-answers",
    "error",
    "The file cannot be read as one from `tide vectors`.",
    "None of its answers can be checked.",
)
PARTLY_CHECKED = Rule(
    "partly-checked",
    "warning",
    "Some of what was meant to be checked is not there.",
    "A pass then proves less than it seems to.",
)
RULES = {
    rule.name: rule
    for rule in (WRONG_ANSWER, MISSING_ANSWER, STALE_ANSWERS, DAMAGED_ANSWERS, PARTLY_CHECKED)
}


def other_config(file: AnswerFile, stale: Sequence[str], unseen: Sequence[str]) -> list[Problem]:
    if stale:
        message = f"The config that these answers were made for differs in {some(stale)}."
        help = "Write the vectors again, and have the engine answer them."
        if file.suite_name:
            help = "The suite has worlds of its own, so check it with no --world."
        return [STALE_ANSWERS.at(("world",), message, help)]
    if unseen:
        message = f"The file has no fingerprint, so the config's {listed(unseen)} went unchecked."
        return [PARTLY_CHECKED.at(("world",), message, "Write the vectors again.")]
    return []


def wrong_answers(verdict: Verdict) -> list[Problem]:
    """The finding for the earliest layer that is wrong, since the later ones build on it."""
    if (wrong := verdict.first_wrong) is None or verdict.section is None:
        return []
    layer = next(result for result in verdict.layers if result.differ)
    message = (
        f"The {layer.layer} layer differs in {counted(layer.differ, 'case')} of {layer.cases:,}, "
        f"first in case {wrong.number}{f' ({wrong.case.why})' if wrong.case.why else ''}."
    )
    causes = [f"Likely cause: {c.name}. {c.message} {c.help}" for c in verdict.causes]
    help = " ".join(causes) or f"See {verdict.section}."
    return [WRONG_ANSWER.at(("cases", wrong.number - 1, "answer"), message, help)]


def missing(layers: Sequence[LayerResult]) -> list[Problem]:
    gaps = [result for result in layers if result.missing]
    if not gaps:
        return []
    answered = [result.layer for result in layers if result.missing < result.cases]
    total = sum(result.missing for result in gaps)
    message = (
        f"{counted(total, 'answer is', 'answers are')} missing, "
        f"in {listed(result.layer for result in gaps)}."
    )
    help = 'Keep every case in the file, and fill in its "answer".'
    if not answered:
        message = "No case has an answer."
        help = 'Have the engine fill in each "answer", and check the file that it writes.'
    elif len(answered) < len(layers):
        help = f"To check only the answered layers, add --layers {','.join(answered)}"
    return [MISSING_ANSWER.at(("layers", gaps[0].layer), message, help)]


def lost_from_suite(files: Sequence[AnswerFile]) -> list[Problem]:
    here = {file.suite_name for file in files}
    lost = [*dict.fromkeys(name for f in files for name in f.suite_names if name not in here)]
    if not lost:
        return []
    message = f"There are no answers for {len(lost):,} of the suite's worlds: {some(lost)}."
    return [PARTLY_CHECKED.at(("suite",), message, "Run the engine on every file of the suite.")]
