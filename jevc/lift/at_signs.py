"""No `@` reaches an agent, since several replace `@path` in their input with that file's content.

They do so in code spans too, and differ in what counts as a path. So each `@` is written as JSON's
escape, which is an `@` again once the agent has copied it into its response.
"""

from collections.abc import Sequence
from typing import Any

_ESCAPE = "\\u0040"
_NOTE = f"\nAbove, `{_ESCAPE}` stands for the at sign. Copy it as it is: JSON reads it as one.\n"


def hidden(request: str) -> str:
    return request.replace("@", _ESCAPE) + _NOTE if "@" in request else request


def restored(value: Any, statements: Sequence[str]) -> Any:
    """For an agent that escaped the escape. What a statement really holds stays as it is."""
    if isinstance(value, dict):
        return {restored(key, statements): restored(value[key], statements) for key in value}
    if isinstance(value, list):
        return [restored(item, statements) for item in value]
    if not isinstance(value, str) or _ESCAPE not in value:
        return value
    is_real = any(value in statement for statement in statements)
    return value if is_real else value.replace(_ESCAPE, "@")
