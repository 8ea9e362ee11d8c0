"""Following a line as the shell would run it, without running any of it."""
