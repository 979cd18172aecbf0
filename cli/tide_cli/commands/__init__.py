"""One file a command: parse the options, call the library, hand the result to a view."""
