"""Learning classes from marks."""
