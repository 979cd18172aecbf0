"""A contract on a game clock: its almanac and its pacing."""
