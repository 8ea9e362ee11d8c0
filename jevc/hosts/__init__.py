"""The coding agents whose hooks run a program."""
