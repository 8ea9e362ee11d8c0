"""Every kind of finding, by topic. A lint rule's stands beside its page, in jevc.lint."""
