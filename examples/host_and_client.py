"""A host and a late-joining client go through a departure, with no polling.

The host sleeps until the next boundary. All that it sends a client who has its schedule is t.
Then another group's save takes up an update.
"""

from dataclasses import dataclass, field
from pathlib import Path

import tide
from tide import live

WORLD, SEED = tide.preset("mvp"), 42


class Client:
    def __init__(self) -> None:
        self.schedule = WORLD.schedule(SEED)

    def sees(self, host_t: int, elapsed: float = 0) -> str:
        (view,) = live.player_view(self.schedule.docked_lands(live.visual_time(host_t, elapsed)))
        return f"{view.land or 'an empty socket'}, violet {view.violet:.1f}"


class Host:
    def __init__(self) -> None:
        self.schedule = WORLD.schedule(SEED)
        self.t = 0
        self.last_seen: tuple[tide.DockedSocket | tide.AbsentSocket, ...] = ()
        self.diffs: dict[live.DiffKey, str] = {}
        self.positions: dict[str, live.Visit | None] = {}
        self.clients: list[Client] = []

    def next_wake(self) -> int:
        """The next boundary, or sooner if someone is still on a land whose grace then ends."""
        visits = [visit for visit in self.positions.values() if visit]
        deadlines = [live.grace_ends(self.schedule, visit) for visit in visits]
        return min([self.schedule.next_boundary(self.t), *filter(None, deadlines)])

    def wake(self, now: int) -> None:
        self.t = live.host_time(self.t, now)
        states = self.schedule.docked_lands(self.t)
        for kind, land, _ in live.transitions(self.last_seen, states):
            print(f"t={self.t} host: {land} {kind}")
        self.last_seen = states
        self.diffs = live.reconcile(self.schedule, self.diffs, self.t)
        for player, socket, occasion in live.evictions(self.schedule, self.positions, self.t):
            print(f"t={self.t} host: {player} goes to socket {socket}'s deposit point ({occasion})")
            if occasion == "grace-ended":  # this player's client never answered
                self.positions[player] = None
        for client in self.clients:
            print(f"t={self.t} client sees {client.sees(self.t)}")

    def harvest(self, key: live.DiffKey, completes_at: int) -> None:
        in_time = live.can_harvest(self.schedule, key, completes_at)
        if in_time:
            self.diffs[key] = "mined out"
        print(f"t={completes_at} host: harvest {'succeeds' if in_time else 'is too late'}")


@dataclass
class SaveFile:
    """All that a save must store, beside its diffs. A client needs it to build the schedule."""

    seed: int
    created: int
    last_known: int
    installed: list[int] = field(default_factory=list)

    def open_with(self, shipped: tide.World, now: int) -> live.Update:
        """Note when each new change was first seen. Those times are never written again."""
        self.last_known = live.host_time(self.last_known, now)
        self.installed += [self.last_known] * (len(shipped.changes) - len(self.installed))
        return live.receive_update(shipped, self.seed, self.created, self.installed)


def take_up_an_update() -> None:
    shipped, day = tide.load(Path(__file__).with_name("saves.toml")), 86_400
    created = shipped.origin + 30 * day
    save = SaveFile(SEED, created, last_known=created)
    for age in (32, 40):
        update = save.open_with(shipped, created + age * day)
        print(f"day {age} host: the update acts on day {(update.takes_effect - created) // day}")


def main() -> None:
    host = Host()
    host.wake(0)
    departure = host.next_wake()

    client, joins = Client(), 150_480
    host.clients.append(client)
    print(f"t={joins} client joins and sees {client.sees(joins)}")

    ore = live.DiffKey(epoch=0, socket=0, cycle=0, node="ore-7")
    host.positions["miner"] = ore.visit
    host.harvest(ore, departure - 1)
    host.wake(departure)
    host.harvest(ore._replace(node="ore-8"), departure)
    host.wake(host.next_wake())
    host.wake(host.next_wake())
    print(f"saved: {live.dump_diffs(host.diffs)}")
    take_up_an_update()


if __name__ == "__main__":
    main()
