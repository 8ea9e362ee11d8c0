"""A spec's cases: read, replayed on recorded answers, and judged."""
