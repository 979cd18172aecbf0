"""Whose clock counts."""


def host_time(last_known: int | None, host_now: int) -> int:
    """The ratchet: t never goes back, so a last-known time in the future wins.

    Save the result as the next `last_known`. A new save has None.

    >>> host_time(last_known=500, host_now=400)
    500
    """
    return host_now if last_known is None else max(last_known, host_now)


def visual_time(last_host_time: int, elapsed: float) -> int:
    """A client's t between the host's updates. For presentation only, never for gameplay.

    `elapsed` is from a monotonic timer, restarted at each update. It is rounded down,
    so the client does not run ahead of the host.

    >>> visual_time(500, elapsed=2.9)
    502
    """
    return last_host_time + max(int(elapsed), 0)
