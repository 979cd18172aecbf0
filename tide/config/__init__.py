"""A config's data to a checked world. Internal, but for what `tide` exports."""
