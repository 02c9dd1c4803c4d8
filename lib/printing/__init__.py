"""Films and plates."""
