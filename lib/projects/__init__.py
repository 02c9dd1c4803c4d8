"""A project: images, marks, settings and a palette in one ZIP. docs/projects.md has the format."""
