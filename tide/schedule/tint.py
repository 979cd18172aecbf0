"""F7: how the sky looks during a docking. The order of operations is part of the contract."""

from typing import Literal

DockedPhase = Literal["arriving", "steady", "departing"]


def tint(progress: float, arrival: float, drift_out: float) -> tuple[DockedPhase, float, float]:
    """The phase, amber and violet at a progress in [0, 1), given the two window fractions."""
    if progress < arrival:
        return "arriving", min(progress / arrival / 0.6, 1.0), 0.0
    if drift_out and progress >= 1 - drift_out:
        drifted = (progress - (1 - drift_out)) / drift_out
        return "departing", 0.0, min(max((drifted - 0.6) / 0.4, 0.0), 1.0)
    return "steady", 0.0, 0.0
