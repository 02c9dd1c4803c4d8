"""Images, vectors and tables, and writing files safely."""
