"""Flat artwork: finding its inks, and giving each pixel to one of them."""
