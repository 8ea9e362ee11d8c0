"""A PreToolUse payload of Claude Code as a `tool-call` state, and the decision on it."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from jevc.errors import ProgramError, StateError
from jevc.matching import checkout
from jevc.program.evaluation import Result
from jevc.program.model import TOOL_CALL_FIELDS, Program
from jevc.runtime.evaluate import evaluate
from jevc.wire.questions import backtick_paths, path_steps

FIELDS = (*TOOL_CALL_FIELDS, "branch")
VERDICTS = ("deny", "ask", "allow")

# Where each built-in tool keeps the fields of the state.
_INPUT_KEYS = {
    "Bash": {"command": "command"},
    "Read": {"path": "file_path"},
    "Write": {"path": "file_path", "content": "content"},
    "Edit": {"path": "file_path", "content": "new_string"},
    "NotebookEdit": {"path": "notebook_path", "content": "new_source"},
}
_PATH_KEYS = ("file_path", "notebook_path", "path")


def decide(program: Program, payload: object) -> tuple[str, str]:
    """`deny`, `ask` or `allow`, and the reason to show. Any failure raises."""
    if not program.rules:
        return "allow", ""
    if not isinstance(payload, dict) or not isinstance(payload.get("tool_input"), dict):
        raise StateError("the hook's input is not a PreToolUse payload")
    state, root = _state(program, payload)
    result = evaluate(replace(program, root=root), state)
    if result.verdict not in VERDICTS:
        raise ProgramError("the verdict is none that a hook can give; run `jevc compile`")
    return result.verdict, _explanation(program, result)


def named_fields(program: Program) -> set[str]:
    """The first step of each path into the state that a pattern or a question names."""
    paths = [path for d in program.decisions.values() for path in backtick_paths(d.question)]
    paths += [pattern.field for pattern in program.patterns.values() if pattern.field]
    paths += ["cwd" for pattern in program.patterns.values() if pattern.cwd]
    return {str(step) for path in paths for step in path_steps(path)[:1]}


def _state(program: Program, payload: Mapping[str, Any]) -> tuple[dict[str, str], str]:
    """The state, and the root that its paths start from. It holds no more than is needed."""
    tool, cwd, named = _text(payload, "tool_name"), _text(payload, "cwd"), named_fields(program)
    state = {"tool": tool, **_tool_fields(tool, payload["tool_input"])}
    place = os.path.join(cwd, os.path.expanduser(state.get("path", "")))
    root = checkout.root_for(place, program.root or cwd)
    folder = checkout.from_root(cwd, root)
    # A path starts from `cwd` if that is given, and reads best from the root.
    if "cwd" in named or (folder != "." and ("command" in state or "path" not in state)):
        state["cwd"] = folder
    if "path" in state:
        path = checkout.from_root(place, root)
        start = os.path.join(root, state.get("cwd", "."))
        state["path"] = path if os.path.isabs(path) else _relative(os.path.join(root, path), start)
    if "branch" in named and (branch := checkout.branch(place)):
        state["branch"] = branch
    if "request" in named:
        from jevc.hosts.claude.transcript import last_request

        if request := last_request(payload.get("transcript_path"), payload.get("prompt_id")):
            state["request"] = request
    return state, root


def _tool_fields(tool: str, arguments: Mapping[str, Any]) -> dict[str, str]:
    if tool in _INPUT_KEYS:
        return {field: _text(arguments, key) for field, key in _INPUT_KEYS[tool].items()}
    if tool == "MultiEdit":
        content = "\n".join(_text(edit, "new_string") for edit in arguments["edits"])
        return {"path": _text(arguments, "file_path"), "content": content}
    if tool in ("Grep", "Glob"):
        return {"path": _text(arguments, "path") if arguments.get("path") else "."}
    return _other_tool_fields(arguments)


def _other_tool_fields(arguments: Mapping[str, Any]) -> dict[str, str]:
    """Nothing says which argument of an MCP tool gets written, so `content` holds all the rest."""
    rest, fields = dict(arguments), {}
    for field, keys in (("command", ("command",)), ("path", _PATH_KEYS)):
        if key := next((key for key in keys if isinstance(rest.get(key), str)), None):
            fields[field] = rest.pop(key)
    if rest.keys() == {"content"} and isinstance(rest["content"], str):
        fields["content"] = rest["content"]
    elif rest:
        fields["content"] = json.dumps(rest, ensure_ascii=False)
    return fields


def _text(holder: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := holder.get(key), str):
        raise StateError(f"`{key}` in the hook's input is missing, or is not text")
    return value


def _relative(path: str, start: str) -> str:
    relative = os.path.relpath(path, start).replace(os.sep, "/")
    return f"./{relative}" if relative.startswith("~") else relative


def _name(file: str) -> str:
    """The path starts from the spec. For an agent in the root, `../` would mislead."""
    return file.rpartition("../")[2]


def _explanation(program: Program, result: Result) -> str:
    lines = [result.reason or f"No rule of `{program.name}` allows this."]
    for id in result.rules:
        sources = program.rules[id].sources
        lines += [f"Rule `{id}`, from {_name(s.file)}: {s.quote}" for s in sources] or [
            f"Rule `{id}`."
        ]
    return "\n".join(lines)
