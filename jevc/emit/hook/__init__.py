"""The hook targets: one script for every host."""
