"""How a world plays: many games by a policy, and what they add up to."""
