"""`jevc compile` and `jevc check`: each spec through every stage, then the specs together."""
