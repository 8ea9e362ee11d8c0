"""Exact reasoning over rules."""
