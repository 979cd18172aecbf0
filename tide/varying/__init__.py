"""One question, asked once for each value of a key."""
