"""The prose front end: statements, quotes, the lock and the residual."""
