"""The command line: the command group, and what its commands share."""
