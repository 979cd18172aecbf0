"""Two kinds of tick that a type checker will not let you mix."""

from typing import NewType

AbsoluteTick = NewType("AbsoluteTick", int)
"""Ticks since the first hour of year 1. Dates and events are functions of this."""

RunTick = NewType("RunTick", int)
"""Ticks since the run landed. The clock counts these."""
