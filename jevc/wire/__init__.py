"""The contract of the System One API."""
