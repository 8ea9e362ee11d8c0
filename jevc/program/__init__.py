"""The IR and the one definition of evaluation."""
