"""What a config edit does to a live world."""
