"""Shell lines: which commands they run, with which arguments, on which files."""
