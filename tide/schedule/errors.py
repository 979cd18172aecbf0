"""The times that a schedule refuses."""

from tide.common.errors import ScheduleError

LATEST_TIME = 1 << 62


class BeforeOriginError(ScheduleError):
    def __init__(self, t: int, origin: int) -> None:
        super().__init__(t, origin)
        self.t = t
        self.origin = origin

    def __str__(self) -> str:
        return (
            f"t = {self.t} is before the world's origin, t = {self.origin}: "
            "nothing has docked yet. Ask about the origin or later."
        )


def check_time(t: int, origin: int) -> None:
    if t < origin:
        raise BeforeOriginError(t, origin)
    if t > LATEST_TIME:
        raise ScheduleError(
            f"t = {t} is past the limit of 2^62 ({LATEST_TIME}). Ask about an earlier time."
        )
