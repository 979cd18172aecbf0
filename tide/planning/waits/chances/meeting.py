"""When two lands are next in together, under one seed and through every change."""

from itertools import islice

from tide.config.world import Player
from tide.planning.asking.question import Question
from tide.planning.players.hours import Availability, Stretch, stretches
from tide.planning.waits.chances.exact import neighbours
from tide.planning.waits.chances.records import NextMeeting
from tide.schedule import ScheduleError
from tide.schedule.errors import LATEST_TIME

_MOST_DOCKINGS = 100_000


def next_meeting(
    question: Question, lands: tuple[str, str], player: Player | None, min_visit: int
) -> NextMeeting:
    """One that is under way counts. With a player, the first that they can still catch."""
    now, last_tuning = question.now, question.world.periods[-1].tuning
    searched = now
    latest = dict.fromkeys(lands, now)
    meets_no_more = None
    if not neighbours(last_tuning) or not set(lands) <= set(last_tuning.pool):
        # No stay outlasts a cycle, and a longer cycle before would have ended with its epoch.
        meets_no_more = question.world.periods[-1].start + last_tuning.cycle
    try:
        for docking in islice(question.schedule().dockings(now), _MOST_DOCKINGS):
            if docking.land in latest:
                latest[docking.land] = docking.end
                meeting = Stretch(docking.start, min(latest.values()))
                left = (max(meeting.start, now), meeting.end)
                if left[0] < left[1] and (
                    player is None
                    or Availability(stretches(player, *left), min_visit).catches(*left)
                ):
                    return NextMeeting(meeting)
            searched = max(docking.start, now)
            if meets_no_more is not None and searched >= meets_no_more:
                return NextMeeting(None)
    except ScheduleError:  # past a dense deck's reach, or the last date that a player can have
        pass
    return NextMeeting(None, min(searched, LATEST_TIME))
