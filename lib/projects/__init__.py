"""A project: images, marks, settings and a palette in one ZIP. See docs/reference/projects.md."""
