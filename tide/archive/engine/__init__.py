"""The rules of play: a state and an action give a new state and its events."""
