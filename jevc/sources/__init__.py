"""Where files come from and go to: the disk, git, and finding the specs among them."""
