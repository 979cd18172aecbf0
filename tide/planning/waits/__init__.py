"""How long a land takes to come back, and how likely that is."""
