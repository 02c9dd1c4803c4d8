"""Images and palettes, in and out."""
