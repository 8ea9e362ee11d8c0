"""`jevc diff`: what changed in meaning since a git revision."""
