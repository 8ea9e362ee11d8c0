"""The client of the System One API."""
