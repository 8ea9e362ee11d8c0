"""The protocol by which the user's own agent turns prose into spec entries."""
