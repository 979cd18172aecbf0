"""Where a result goes: the table of formats, files, the console, progress."""
