"""What every part shares: errors, argument checks, statistics, long work and small wording."""
