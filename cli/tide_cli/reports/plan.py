from collections.abc import Iterator, Sequence
from itertools import takewhile

from tide.common.wording import Keyword, counted, first_seeds, listed, some
from tide.planning.asking.clocks import TickClock, month_of_landing, save_words
from tide.planning.changes.concerns import Concern
from tide.planning.plans.answer import Arrival, Plan, Plans
from tide.planning.plans.refusal import Amendment, Refusal
from tide.planning.sampling.costs import SAMPLE_SEEDS
from tide.schedule import Docking
from tide_cli.errors import with_flags
from tide_cli.render.blocks import Block, Code, Details, Facts, Heading, Text, at_most
from tide_cli.render.shell import command_line
from tide_cli.reports.common import header, saves_words, seed_range
from tide_cli.reports.concerns import accepting
from tide_cli.reports.context import AnswerReport

_MOST_LINES = 7


class PlanReport(AnswerReport[Plans]):
    subject = "plan"

    def csv(self) -> Iterator[Sequence[object]]:
        yield (
            "plan",
            "takes_effect",
            "new_epoch",
            "longest_wait",
            "wait_at_most",
            "moved",
            "concerns",
            "toml",
        )
        for number, plan in enumerate(self.result.plans, 1):
            longest = plan.crossing.longest and plan.crossing.longest.wait
            concerns = " ".join(concern.message for concern in plan.concerns)
            waits = (longest, (plan.saves or plan.crossing).at_most)
            yield (number, plan.at, plan.new_epoch, *waits, plan.moved, concerns, plan.toml)

    def page(self) -> Iterator[Block]:
        found = self.result
        if found.refusal:
            yield from self._refusal(found.refusal)
        elif found.already:
            does = f"No change is needed: the world as it is does what you ask{self._scope(found)}"
            yield self._opening(f"{does}.", found, is_harmless=True)
        elif found.plans:
            yield self._verdict(found.plans[0])
        else:
            yield Text("The search was stopped before it found a plan.", "warning")
        yield self._header()
        if facts := self._outcome(found.debuts, found.pinned):
            yield Facts(facts)
        if found.plans:
            yield from self._plan(1, found.plans[0])
        if others := [plan for plan in found.plans[1:] if not self._earlier_twin(plan)]:
            yield Details(counted(len(others), "more plan"), self._later_plans)
        elif found.plans[1:]:
            yield Details("other times for it", self._later_plans)

    def _later_plans(self) -> Iterator[Block]:
        for number, plan in enumerate(self.result.plans[1:], 2):
            if twin := self._earlier_twin(plan):
                when = self.when(plan.at)
                yield Text(f"Plan {number} is plan {twin} at {when}, with {plan.harm}.")
            else:
                yield from self._plan(number, plan)

    def _earlier_twin(self, plan: Plan) -> int | None:
        """The number of an earlier plan that is the same block but for its time."""
        earlier = takewhile(lambda each: each is not plan, self.result.plans)
        return next((n for n, each in enumerate(earlier, 1) if each.is_like(plan)), None)

    def _header(self) -> Facts:
        context, request, tried = self.context, self.result.request, self.result.tried
        full = context.clock.full
        lead = None
        if request.now != context.question.asked:
            delay = request.now - context.question.asked
            lead = f"{context.world.units.spell(delay)}, to {full(request.now)}"
        looked = None
        if self.result.plans and len(tried) > 1:
            looked = f"{len(tried):,} dates, from {full(min(tried))} to {full(max(tried))}"
        if context.world.saves:
            return header(context, ("Lead", lead), saves=saves_words(context.world))
        seeds = None
        if context.seed is None:
            seeds = "none"
            if self.result.seeds:
                seeds += f"; waits are from {seed_range(self.result.seeds)}"
        return header(context, ("Lead", lead), ("Tried", looked), seeds=seeds)

    def _verdict(self, best: Plan) -> Text:
        harm = best.harm
        if best.accepted:
            harm += f" and {len(best.accepted):,} accepted"
        if best.saves:
            harm += f": {best.saves.words}"
        at = "that arrives" if self.result.request.late else "at"
        does = f"A change {at} {self.when(best.at)} does it{self._scope(best)}, with {harm}."
        return self._opening(does, best, is_harmless=not best.concerns)

    def _scope(self, plan: Plan | Plans) -> str:
        """The seeds and the landing for which it does what was asked."""
        question, game = self.context.question, self.context.world.game
        month = month_of_landing(question.clock.run) if isinstance(question.clock, TickClock) else 0
        if self.context.world.saves:
            bound = self.result.request.by is not None and self.result.request.add
            return " for every save" + (" that is created by its date" if bound else "")
        if plan.seeds_served is not None:
            return (
                f" for a landing in month {month} (the seed picks the landing, and it holds for "
                f"{plan.seeds_served} of {first_seeds(len(SAMPLE_SEEDS))})"
            )
        seeds = " for every seed" if question.seed is None else f" for seed {question.seed}"
        if self.context.world.save:
            return f"{seeds}, in {save_words(self.context.world, question.clock)}"
        if game and (question.seed is not None or game.landing_month):
            return f"{seeds} and a landing in month {month}"
        return f"{seeds}, counting run days from a landing in month {month}" if game else seeds

    def _opening(self, does: str, plan: Plan | Plans, *, is_harmless: bool) -> Text:
        request, gone = self.result.request, plan.gone_by
        is_late = gone is not None and request.by is not None and gone > request.by
        if gone is not None:
            lands = some([self.label(land) for land in request.remove])
            is_final = not isinstance(plan, Plan) or plan.back_at is None
            leaves = "last leaves" if is_final else "leaves"
            leaves = leaves if len(request.remove) == 1 else "have all left by"
            if len(request.remove) == 1 and self.context.seed is None:
                leaves += " by"
            does += f" {lands} {leaves} {self.when(gone)}"
            may = "can be" if self.context.seed is None else "is"
            does += f", which {may} after --by." if is_late else "."
            if isinstance(plan, Plan) and plan.back_at is not None:
                does += f" But a later change undoes that on {self.when(plan.back_at)}."
        is_for_all = plan.seeds_served in (None, len(SAMPLE_SEEDS))
        return Text(does, "good" if is_harmless and is_for_all and not is_late else "warning")

    def _refusal(self, refusal: Refusal) -> Iterator[Block]:
        question, scope = self.context.question, ""
        if question.seed is not None:
            scope = f" for seed {question.seed}"
        if isinstance(question.clock, TickClock):
            scope += f" with a landing in month {month_of_landing(question.clock.run)}"
        verdict = f"No single change can do it{scope}."
        if not refusal.proved:
            verdict = "No plan was found, but it is not proved that there is none."
        yield Text(f"{verdict} {refusal.message}", "error")
        if refusal.nearest:
            yield Heading("The nearest thing that can be done")
            yield Text(" ".join(amendment.message for amendment in refusal.nearest))
            yield Code("".join(map(_option, refusal.nearest)))

    def _plan(self, number: int, plan: Plan) -> Iterator[Block]:
        how = "restarts the schedule" if plan.new_epoch else "as a round begins"
        if plan.saves:
            how = "as each save's next round begins" if plan.waits else "as soon as it arrives"
        yield Heading(f"Plan {number}: {self.when(plan.at)}, {how}")
        facts = self._outcome(plan.debuts, plan.pinned)
        facts += (("Last stay", stay) for stay in self._stays(plan.last_stays))
        if wait := self._wait(plan):
            facts.append(("Wait", wait))
        facts += (("Concern", line) for line in _few(self._concerns(plan), "concern"))
        facts += (("Accepted", line) for line in _few([c.message for c in plan.accepted], "harm"))
        told = () if number == 1 else self.result.plans[0].remarks
        remarks = ["As for plan 1."] if told and plan.remarks == told else list(plan.remarks)
        facts += (("Note", line) for line in _few(remarks, "note"))
        facts.append(("Edit", _edit(plan)))
        yield Facts(facts)
        later = (
            f"\n# In today's change {edit.change + 1}:\n{edit.toml}" for edit in plan.later_edits
        )
        yield Code(plan.toml + "".join(later), "toml")
        if plan.saves and number == 1 and not plan.saves.is_harmless:
            yield Text("Save it with --write FILE, and `tide validate FILE` shows the worst save.")
        if lines := plan.to_accept:
            yield Code(accepting(lines), "toml")

    def _concerns(self, plan: Plan) -> list[str]:
        best = self.result.plans[0]
        own, first = _knob_concerns(plan), _knob_concerns(best)
        alike = [[(each.kind, each.excess, each.keys) for each in side] for side in (own, first)]
        if plan is best or not own or alike[0] != alike[1]:
            return [concern.message for concern in plan.concerns]
        others = (concern.message for concern in plan.concerns if concern not in own)
        kinds = listed(dict.fromkeys(f"{concern.kind}s" for concern in own))
        return [f"The same {kinds} are missed as in plan 1.", *others]

    def _stays(self, stays: Sequence[Docking]) -> list[str]:
        label, full = self.label, self.when
        return _few([f"{label(d.land)}: {full(d.start)} to {full(d.end)}" for d in stays], "stay")

    def _outcome(
        self, debuts: Sequence[Arrival], pinned: Sequence[Docking]
    ) -> list[tuple[str, str]]:
        label = self.label
        together: dict[str, list[str]] = {}
        for debut in debuts:
            together.setdefault(self._debut(debut), []).append(label(debut.land))
        lines = [f"{some(lands)}: {when}" for when, lands in together.items()]
        pins = (("Pin", stay) for stay in self._stays(pinned))
        return [*(("Debut", line) for line in _few(lines, "debut")), *pins]

    def _debut(self, debut: Arrival) -> str:
        full = self.when
        if debut.start is not None:
            return full(debut.start)
        if self.context.seed is None and debut.by is not None:
            every = "save" if self.context.world.saves else "seed"
            return f"by {full(debut.by)}, for every {every}"
        return "may leave the pool again before it docks"

    def _wait(self, plan: Plan) -> str | None:
        crossing, spell = plan.crossing, self.spell
        if plan.saves:
            most = plan.saves.at_most
            what = "it" if len(plan.saves.changes) == 1 else "it or a change that it affects"
            return None if most is None else f"at most {spell(most)} across {what}, in any save"
        if crossing.at_most is None:
            return None
        promise = f"players were promised {spell(crossing.promise)}"
        if crossing.overdue and all(c.kind != "promise" for c in (*plan.concerns, *plan.accepted)):
            promise += ", but it is no longer than without this change"
        if self.context.seed is not None and crossing.longest:
            land = self.label(crossing.longest.land)
            return f"{spell(crossing.longest.wait)} at most across the change ({land}); {promise}"
        seen = f", and {spell(crossing.longest.wait)} in the sample" if crossing.longest else ""
        return f"at most {spell(crossing.at_most)} across the change for any seed{seen}; {promise}"


def _few(lines: list[str], noun: str) -> list[str]:
    shown, more = at_most(lines, noun, _MOST_LINES)
    return [*shown, *(line.text for line in more)]


def _edit(plan: Plan) -> str:
    where = "add this at the end"
    if plan.into is not None:
        where = f"set these keys in change {plan.into + 1}, which has the same time"
    elif plan.before is not None:
        where = f"add this before today's change {plan.before + 1}"
    if numbers := [str(edit.change + 1) for edit in plan.later_edits]:
        noun = "change" if len(numbers) == 1 else "changes"
        where += f", and retype the pool of today's {noun} {listed(numbers)}"
    if plan.moved:
        where += f"; it reorders {counted(plan.moved, 'land')}"
    if plan.before is not None and plan.into is None and (plan.concerns or plan.accepted):
        where += f". Concerns and accept lines count it as change {plan.before + 1}"
    return where


def _option(amendment: Amendment) -> str:
    flag = with_flags(Keyword(amendment.keyword))
    if amendment.value is None:
        return f"# without {command_line([flag, amendment.instead_of])}\n"
    return f"{command_line([flag, amendment.value])}\n"


def _knob_concerns(plan: Plan) -> list[Concern]:
    """Those that come of what was asked, whenever it is done."""
    return [concern for concern in plan.concerns if concern.kind in ("target", "guarantee")]
