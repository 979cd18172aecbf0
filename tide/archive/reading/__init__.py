"""A designer's files, TOML or the game's JSON, to a checked world."""
