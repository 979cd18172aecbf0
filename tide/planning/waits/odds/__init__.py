"""How likely is a long wait, a pair, or a full set? `odds.py` has the account of the method."""
