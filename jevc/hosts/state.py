"""A host's call as a `tool-call` state that holds no more than the program needs."""

import os

from jevc.hosts.protocol import Payload
from jevc.hosts.tools import text_at
from jevc.matching import checkout
from jevc.program.checkpoints import steps_of
from jevc.program.model import TOOL_CALL_FIELDS, Program
from jevc.session.calls import ToolCall
from jevc.wire.questions import backtick_paths, path_steps

FIELDS = (*TOOL_CALL_FIELDS, "branch")
SESSION_KEYS = ("conversation_id", "session_id", "sessionId")


def named_fields(program: Program) -> set[str]:
    """The first step of each path into the state that a pattern or a question names."""
    paths: list[str] = []
    for decision in program.decisions.values():
        paths += backtick_paths(decision.question)
    for pattern in program.patterns.values():
        if pattern.field:
            paths.append(pattern.field)
        if pattern.cwd:
            paths.append("cwd")
    return {str(step) for path in paths for step in path_steps(path)[:1]}


def placed(program: Program, call: dict[str, str], cwd: str) -> tuple[dict[str, str], str]:
    """The state, and the root that its paths start from."""
    state, named = dict(call), named_fields(program)
    if "cwd" in state:  # some hosts' shell tools take a folder
        cwd = os.path.join(cwd, state.pop("cwd"))
    place = os.path.join(cwd, os.path.expanduser(state.get("path", "")))
    root = checkout.root_for(place, program.root or cwd)
    folder = checkout.from_root(cwd, root)
    # A path starts from `cwd` if that is given, and reads best from the root.
    if "cwd" in named or (folder != "." and ("command" in state or "path" not in state)):
        state["cwd"] = folder
    if "path" in state:
        state["path"] = _spelled(checkout.from_root(place, root), root, state.get("cwd", "."))
    if "branch" in named and (branch := checkout.branch(place)):
        state["branch"] = branch
    return state, root


def placed_call(program: Program, call: ToolCall, cwd: str) -> tuple[Program, ToolCall]:
    """The program with the root of the call's worktree, and the call with its paths from there."""
    state, root = placed(program, call.state, cwd)
    if call.other_names:
        state["tool"] = _name_in_rules(program, (state["tool"], *call.other_names))
    call = call._replace(state=state)
    if call.moved_from is not None:
        origin = checkout.from_root(os.path.join(cwd, call.moved_from), root)
        call = call._replace(moved_from=_spelled(origin, root, state.get("cwd", ".")))
    return program._replace(root=root, checkouts=checkout.Disk()), call


def working_folder(payload: Payload) -> str:
    roots = payload.get("workspace_roots")
    if not payload.get("cwd") and isinstance(roots, list) and roots:
        return str(roots[0])
    return text_at(payload, "cwd")


def session_of(payload: Payload) -> str:
    for key in SESSION_KEYS:
        if payload.get(key):
            return str(payload[key])
    return ""


def _name_in_rules(program: Program, names: tuple[str, ...]) -> str:
    """Of the names that a tool may have, the first of those that the most `tool` globs match."""
    from jevc.files import globs

    patterns = [*program.patterns.values(), *(step.step for step in steps_of(program))]
    named = [glob.removeprefix("!") for pattern in patterns for glob in pattern.tool]
    return max(names, key=lambda name: sum(globs.matches([glob], name) for glob in named))


def _spelled(path: str, root: str, folder: str) -> str:
    if os.path.isabs(path):
        return path
    relative = os.path.relpath(os.path.join(root, path), os.path.join(root, folder))
    relative = relative.replace(os.sep, "/")
    return f"./{relative}" if relative.startswith("~") else relative
