"""The scripts that make the sample files and the pictures of the manual."""
