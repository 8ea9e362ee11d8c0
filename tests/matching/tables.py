"""Tables of tool calls, each with the truth that a pattern must have for it."""

import pytest

from jevc.program.model import Pattern

ROOT = "/projects/app"


def pattern(**keys):
    values = {}
    for key, value in keys.items():
        if key in ("regex", "field", "comparisons"):
            values[key] = value
        else:
            values[key] = (value,) if isinstance(value, str) else tuple(value)
    return Pattern("p", **values)


def table(tested, true=(), false=(), unknown=(), tool="Bash"):
    """A call is a state, or the text of a command."""
    rows = []
    for truth, calls in ((True, true), (False, false), (None, unknown)):
        for call in calls:
            state = {"tool": tool, "command": call} if isinstance(call, str) else call
            rows.append(pytest.param(tested, state, truth, id=ascii(call)[:60]))
    return rows
