"""Action logs and traces: their format, and replaying them."""
