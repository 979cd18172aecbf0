"""What every question shares: its keywords read as a world, a seed and a moment."""
