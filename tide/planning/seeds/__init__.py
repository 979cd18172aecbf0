"""Which seeds deal what is asked for."""
