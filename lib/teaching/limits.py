"""Where the course draws the lines that the papers leave out. A lesson states each, and the last
lesson judges by them.
"""

SAME_AGREEMENT = 0.995  # From here, two results are almost the same.
MUCH_FASTER = 2.0
