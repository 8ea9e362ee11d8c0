"""`jevc.evaluate`: one state to its verdict."""
