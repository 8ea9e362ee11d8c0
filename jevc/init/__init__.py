"""`jevc init`: a project's first spec."""
