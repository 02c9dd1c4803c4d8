"""Measuring results, and comparing methods."""
