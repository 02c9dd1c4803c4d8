"""Image files and arrays, as sources of sRGB pixels."""
