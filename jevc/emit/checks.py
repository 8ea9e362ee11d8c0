"""Findings about targets."""

from jevc.diagnostics.model import Check

BROKEN_EMIT = Check("broken-emit", "An `emit` entry names an unknown target or rule, or repeats.")
REFUSED_TARGET = Check("refused-target", "A target cannot carry a rule exactly.")
