"""Choosing a palette, and mapping pixels to it."""
