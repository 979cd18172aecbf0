"""A port written the plain way, in steps so small that a classic mistake replaces just one."""

from collections.abc import Sequence
from contextlib import suppress

from game_calendar import AbsoluteTick, Run, RunTick
from tide.config.export import Json
from tide.config.world import World
from tide.conformance.answers import Answers, socket_keys
from tide.conformance.layers import Bits
from tide.schedule import AbsentSocket, DockedSocket, ScheduleError, SocketState, hashing
from tide.schedule.epochs import Epoch
from tide.schedule.hashing import MASK
from tide.schedule.records import AbsentPhase
from tide.schedule.tint import tint

_MOST_CARDS_REDEALT = 4_000


class Port(Answers):
    """A port that gives the right answers as it stands. It is only used to recognise wrong ones."""

    golden = hashing.GOLDEN
    multiplier = hashing.MULTIPLIER
    keeps_rule_a = True
    keeps_rule_b = True
    fixed_look_back: int | None = None
    first_of_a_date = 1

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._decks: dict[tuple[int, int, int], list[str]] = {}

    # The hash, and draws from it

    def read_seed(self, seed: int) -> int:
        return seed

    def read_part(self, part: int) -> int:
        return part

    def shift_right(self, bits: int, places: int) -> int:
        return bits >> places

    def hash(self, seed: int, parts: Sequence[int]) -> int:
        state = self.read_seed(seed) ^ self.golden
        for part in map(self.read_part, parts):
            state ^= (part + self.golden + (state << 6) + self.shift_right(state, 2)) & MASK
            state = state * self.multiplier & MASK
            state ^= self.shift_right(state, 31)
        return Bits(state)

    def salted(self, seed: int, salt: int, *parts: int) -> int:
        leads = salt in (hashing.SALT_SOCKETS, hashing.SALT_DECK, hashing.SALT_LANDING)
        place = 0 if leads else 2 if salt == hashing.SALT_VARIATION else 1
        place = self.place_of_salt(salt, place)
        return self.hash(seed, (*parts[:place], salt, *parts[place:]))

    def place_of_salt(self, salt: int, place: int) -> int:
        return place

    def remainder(self, hashed: int, count: int) -> int:
        return hashed % count

    def swap_choices(self, i: int) -> int:
        return i + 1

    def shuffled(self, seed: int, items: Sequence[Json], salt: int, *parts: int) -> list[Json]:
        cards = list(items)
        for i in range(len(cards) - 1, 0, -1):
            j = self.remainder(self.salted(seed, salt, *parts, i), self.swap_choices(i))
            cards[i], cards[j] = cards[j], cards[i]
        return cards

    def slots(self, seed: int, sockets: int) -> list[int]:
        return self.shuffled(seed, range(sockets), hashing.SALT_SOCKETS)

    def offsets(self, seed: int) -> list[int]:
        return [slot * self.epoch.slot for slot in self.slots(seed, self.epoch.sockets)]

    def variation(self, seed: int, socket: int, cycle: int) -> int:
        return self.salted(seed, hashing.SALT_VARIATION, socket, cycle)

    # Decks

    def shuffles(self, seed: int, round: int) -> list[str]:
        return self.bare(seed, self.epoch, round)

    def decks(self, seed: int, round: int) -> list[str]:
        return self.dealt(seed, self.epoch, round)

    def bare(self, seed: int, epoch: Epoch, round: int) -> list[str]:
        pool = epoch.period_of_round(round).tuning.pool
        return self.shuffled(seed, pool, hashing.SALT_DECK, round)

    def anchor(self, epoch: Epoch) -> int:
        return epoch.periods[0].first_round

    def seam_overlap(self, epoch: Epoch, round: int) -> int:
        return epoch.period_of_round(round - 1).tuning.overlap

    def dealt(self, seed: int, epoch: Epoch, round: int) -> list[str]:
        """A far round starts from the true deck some way back, which a mistake soon forgets."""
        tuning = epoch.period_of_round(round).tuning
        memory = 8 if len(tuning.pool) >= 6 * max(tuning.overlap, 1) else 25 * tuning.overlap + 25
        memory = min(memory, _MOST_CARDS_REDEALT // len(tuning.pool))
        first = min(round, max(round - (self.fixed_look_back or memory), self.anchor(epoch)))
        deck = self.bare(seed, epoch, first)
        if not self.fixed_look_back and first > self.anchor(epoch):
            schedule = self.unchanged(seed) if epoch is self.epoch else self.changed(seed)
            with suppress(ScheduleError):  # a mistake can ask for a round past the limit
                deck = list(schedule.round(first, epoch.number).deck)
        for number in range(first + 1, round + 1):
            deck = self.after(seed, epoch, number, deck)
        return deck

    def after(self, seed: int, epoch: Epoch, round: int, previous: list[str]) -> list[str]:
        deck = self.bare(seed, epoch, round)
        if self.keeps_rule_a and deck[0] == previous[-1] and len(deck) > 1:
            j = 1 + self.remainder(self.salted(seed, hashing.SALT_REPEAT, round), len(deck) - 1)
            deck[0], deck[j] = deck[j], deck[0]
        overlap = self.seam_overlap(epoch, round) if self.keeps_rule_b else 0
        tail = set(previous[-overlap:])
        for head in range(overlap):
            if deck[head] in tail:
                free = [k for k in range(overlap, len(deck)) if deck[k] not in tail]
                draw = self.salted(seed, hashing.SALT_OVERLAP, round, head)
                k = free[self.remainder(draw, len(free))]
                deck[head], deck[k] = deck[k], deck[head]
        return deck

    def land(self, seed: int, epoch: Epoch, index: int) -> str:
        round, position = epoch.period_of(index).place_of(index)
        key = seed, id(epoch), round
        if key not in self._decks:
            self._decks[key] = self.dealt(seed, epoch, round)
        return self._decks[key][position]

    # Time

    def divide(self, number: int, by: int) -> tuple[int, int]:
        return divmod(number, by)

    def elapsed(self, t: int) -> int:
        return t - self.epoch.origin

    def is_docked(self, into: int, window: int) -> bool:
        return into < window

    def sockets(self, seed: int, t: int) -> list[Json]:
        slots = self.slots(seed, self.epoch.sockets)
        return [socket_keys(self.state(seed, t, *pair)) for pair in enumerate(slots)]

    def state(self, seed: int, t: int, socket: int, slot: int) -> SocketState:
        tuning = self.epoch.periods[0].tuning
        window = tuning.dock_window
        cycle, into = self.divide(self.elapsed(t) - slot * tuning.slot, tuning.cycle)
        index = cycle * tuning.sockets + slot
        if self.is_docked(into, window):
            progress = into / float(window)
            arrival, drift_out = tuning.arrival_window_frac, tuning.drift_out_window_frac
            phase, amber, violet = tint(progress, arrival, drift_out)
            land = self.land(seed, self.epoch, index)
            return DockedSocket(socket, 0, cycle, phase, land, progress, max(amber, 0.0), violet)
        if into - window < tuning.eviction_grace and index * tuning.slot + window > 0:
            return AbsentSocket(socket, 0, cycle, "casting-off", 1.0)
        near = tuning.cycle - into <= tuning.preload_lead
        waiting: AbsentPhase = "approaching" if near else "absent"
        return AbsentSocket(socket, 0, cycle, waiting, None)

    def boundaries(self, seed: int, t: int) -> int:
        elapsed, slot = self.elapsed(t), self.epoch.slot
        next_start = (self.divide(elapsed, slot)[0] + 1) * slot
        return t - elapsed + min([next_start, *self.next_ends(elapsed)])

    def next_ends(self, elapsed: int) -> list[int]:
        tuning = self.epoch.periods[0].tuning
        ends = []
        for offset in range(0, tuning.cycle, tuning.slot):
            cycle, _ = self.divide(elapsed - offset, tuning.cycle)
            end = offset + cycle * tuning.cycle + tuning.dock_window
            ends.append(end if end > elapsed else end + tuning.cycle)
        return ends

    def changes(self, seed: int, t: int) -> dict[str, Json]:
        answer = super().changes(seed, t)
        epoch = self.epochs[answer["epoch"]]
        for keys, slot in zip(answer["sockets"], self.slots(seed, epoch.sockets), strict=True):
            if keys["docked"]:
                keys["land"] = self.land(seed, epoch, keys["cycle"] * epoch.sockets + slot)
        return answer

    # The calendar

    def run(self, seed: int) -> Run:
        run = super().run(seed)
        if self.world.game and self.world.game.landing_month:
            return run
        calendar = run.calendar
        month = self.remainder(self.salted(seed, hashing.SALT_LANDING), calendar.months_per_year)
        return Run(calendar, AbsoluteTick(month * calendar.ticks_per_month), run.contract_days)

    def absolute(self, run: Run, tick: int) -> int:
        return run.absolute(RunTick(tick))

    def calendar(self, seed: int, tick: int, until_day: int) -> dict[str, Json]:
        run = self.run(seed)
        calendar, absolute = run.calendar, self.absolute(run, tick)
        answer = super().calendar(seed, absolute - run.epoch_tick, until_day)
        answer["absolute_tick"] = run.absolute(RunTick(tick))
        answer["ticks_until"] = (until_day - 1) * calendar.ticks_per_day - tick
        answer["run"]["day"] = self.divide(tick, calendar.ticks_per_day)[0] + 1
        answer["run"]["month"] = self.divide(tick, calendar.ticks_per_month)[0] + 1

        hours, in_hour = self.divide(absolute, calendar.ticks_per_hour)
        days, hour = self.divide(hours, calendar.hours_per_day)
        months, day = self.divide(days, calendar.days_per_month)
        year, month = self.divide(months, calendar.months_per_year)
        first = self.first_of_a_date
        answer["date"] |= {"year": year + first, "month": month + first, "day": day + first}
        answer["date"] |= {"hour": hour, "tick": in_hour}
        return answer
