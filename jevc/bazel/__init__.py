"""The other half of the Bazel rules in rules/."""
