"""Findings and cases in the formats that other tools read."""
