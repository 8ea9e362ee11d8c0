"""A shell line as the state that the hook would make of it in the working folder."""

import os

from jevc.hosts.state import named_fields
from jevc.matching import checkout
from jevc.program.model import TOOL_CALL, Program


def takes_commands(program: Program) -> bool:
    if program.state is None:  # unchecked, so only its entries can tell
        is_on_calls = any(pattern.field is None for pattern in program.patterns.values())
        return is_on_calls or "command" in named_fields(program)
    return program.state == TOOL_CALL


def shell_call(program: Program, line: str, root: str) -> dict[str, str]:
    state, named = {"tool": "Bash", "command": line}, named_fields(program)
    folder = checkout.from_root(os.getcwd(), root)
    folder = "." if os.path.isabs(folder) else folder  # the spec is in another project
    if folder != "." or "cwd" in named:
        state["cwd"] = folder
    branch = checkout.branch(os.path.join(root, folder))
    if branch and "branch" in named:
        state["branch"] = branch
    return state
