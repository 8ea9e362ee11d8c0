"""`jevc doctor`: whether the rules are in force on this machine."""
