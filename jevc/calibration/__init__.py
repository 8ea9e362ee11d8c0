"""How well recorded answers fit their labels: statistics, bars and the report."""
