"""The paper, films and plates."""
