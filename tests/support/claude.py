"""Real Claude Code, as tests/hosts/agents.py runs it."""

from tests.hosts.agents import run_session


def drive(root, calls, **options):
    """One Outcome for each call: a shell line, or a tool's name and its input."""
    return run_session("claude", root, calls, **options).outcomes
