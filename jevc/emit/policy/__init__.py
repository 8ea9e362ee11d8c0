"""Targets that are policy for an existing guardrail, which carry rules exactly or refuse."""
