"""`jevc eval` and `check --live`: asking the model about a spec's cases."""
