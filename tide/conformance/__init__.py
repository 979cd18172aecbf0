"""Test vectors for a port of the scheduler or the calendar, and the check of its answers."""
