"""Checks on a valid spec: one file per rule."""
