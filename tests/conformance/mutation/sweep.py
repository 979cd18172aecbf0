"""The whole proof by mutation, which takes minutes: python -m tests.conformance.mutation.sweep

It fails if the suite passes a mutant that gives a wrong answer in some random config.
Add words to sweep only the mutants that have them in their names.
"""

import random
import resource
import sys
from collections import Counter
from itertools import chain

from tests.conformance.mutation.bench import Bench, Calls, questions_in, watch_over
from tests.conformance.mutation.misreadings import MISREADINGS
from tests.conformance.mutation.mutants import mechanical, misread
from tests.conformance.mutation.strangers import strangers
from tide.conformance.suite import suite

STRANGE_WORLDS = 200
SAME, MISSED = "changed no answer", "MISSED"


class Sweep:
    def __init__(self):
        ours = [q for file in suite() for q in questions_in(file.to_dict(), file.name)]
        others = list(strangers(STRANGE_WORLDS))
        for questions in (ours, others):
            random.Random(0).shuffle(questions)
        self.ours, self.others = Bench(ours), Bench(others)
        self._calls = Calls(chain(*zip(self.ours.questions, self.others.questions, strict=False)))

    def mutants(self):
        yield from map(misread, MISREADINGS)
        yield from mechanical(watch_over(self.ours.questions[:2000] + self.others.questions[:2000]))

    def outcome(self, mutant):
        """With the case that shows it, if there is one."""
        disturbed = None
        wrong = self.ours.first_wrong(mutant, among=self.ours.questions[:150])
        if not wrong and mutant.name not in MISREADINGS:
            disturbed = self._calls.disturbed_by(mutant, most=200)
            if not disturbed:
                return SAME, None
        if wrong := wrong or self.ours.first_wrong(mutant):
            return f"caught, as it {wrong[1]}", wrong[0]
        wrong = self.others.first_wrong(mutant, among=disturbed)
        return (MISSED, wrong[0]) if wrong else (SAME, None)


def main(words):
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))  # a mutant may ask for any amount
    sweep, outcomes = Sweep(), Counter()
    for mutant in sweep.mutants():
        if all(word in mutant.name for word in words):
            outcome, question = sweep.outcome(mutant)
            outcomes[outcome] += 1
            if outcome in (SAME, MISSED):
                print(f"{outcome}: {mutant.name}", question[1:3] if question else "", flush=True)
    print(f"{len(sweep.ours.questions):,} cases; {len(sweep.others.questions):,} in random configs")
    print(f"{outcomes.total():,} mutants: {dict(outcomes)}")
    return outcomes[MISSED] > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
