"""Paths into a state, such as `ticket.messages[0].text`."""

from collections.abc import Mapping
from typing import Any

from jevc.wire.questions import path_steps


def value_at(state: Any, path: str) -> Any:
    """The value at `path`, or None if there is none. `.length` counts a list or a string."""
    value = state
    for step in path_steps(path):
        if isinstance(value, Mapping):
            value = value.get(step)
        elif step == "length" and isinstance(value, list | tuple | str):
            value = len(value)
        elif isinstance(step, int) and isinstance(value, list | tuple) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def has_path(state: Any, path: str) -> bool:
    return value_at(state, path) is not None
