"""What the wording of a statement suggests. It decides what is reviewed, never how."""
