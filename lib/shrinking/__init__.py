"""Smaller files, from labels that are chosen for their cost in bytes."""
