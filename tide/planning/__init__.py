"""One function and one answer for each question. Internal, but for what `tide` exports."""
