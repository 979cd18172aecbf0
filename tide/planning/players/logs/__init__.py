"""From a log of play, as any tool saved it, to arrays."""
