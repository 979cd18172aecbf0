"""What docks when."""
