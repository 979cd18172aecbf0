"""Options to values: the world, the time, the files that a command reads."""
