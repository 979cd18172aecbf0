"""The `tide` command. Its contract is its flags and output; these modules are internal."""
