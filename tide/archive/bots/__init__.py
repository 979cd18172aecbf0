"""Policies: bots that play any world, seeing only what a player sees."""
