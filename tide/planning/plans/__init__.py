"""The change to a live world that does what a designer asks, with the least harm."""
