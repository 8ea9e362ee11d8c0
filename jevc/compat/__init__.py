"""The file formats of the original jevc."""
