"""The rules about a change: its files, its commits and its pull request."""
