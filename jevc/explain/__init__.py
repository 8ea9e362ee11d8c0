"""What `jevc explain` says. Each module returns text, and none prints or asks the model."""
