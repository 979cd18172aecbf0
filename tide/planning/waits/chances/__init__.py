"""The parts of `tide.odds`: what is exact, what is measured, and the records that hold both."""
