"""The matcher: a pattern against one tool call or one state."""
