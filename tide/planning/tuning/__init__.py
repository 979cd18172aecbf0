"""Which knobs suit the players."""
