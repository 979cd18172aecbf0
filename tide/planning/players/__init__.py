"""Who catches what."""
