"""The schema front end: from a JSON Schema to decisions and a decoder."""
