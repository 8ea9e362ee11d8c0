"""From a spec's YAML to a Program."""
