"""A host's tools as calls in one vocabulary, Claude Code's."""

import json
from collections.abc import Mapping

from jevc.errors import StateError
from jevc.hosts.protocol import Payload, Tool
from jevc.session.calls import TextEdit, ToolCall

_USUAL_KEYS = {
    "command": ("command", "commands", "cmd"),
    "path": ("file_path", "notebook_path", "path"),
    "cwd": ("cwd",),
}
_CONTENT_KEYS = ("content", "text", "new_string")


def text_at(holder: Payload, key: str) -> str:
    value = holder.get(key)
    if not isinstance(value, str):
        raise StateError(f"`{key}` in the hook's input is missing, or is not text")
    return value


def object_at(holder: Payload, key: str) -> Payload:
    """Empty if it is anything else."""
    value = holder.get(key)
    return value if isinstance(value, dict) else {}


def tool_calls(tools: Mapping[str, Tool], name: str, arguments: object) -> list[ToolCall]:
    if not isinstance(arguments, dict):
        raise StateError("the hook's input holds no arguments of a tool")
    tool = tools.get(name)
    if tool is None:
        return [ToolCall(argument_state(name, arguments))]
    if tool.patch:
        from jevc.hosts.patches import patch_calls

        return patch_calls(text_at(arguments, tool.patch))
    if tool.name in ("Grep", "Glob"):
        return _searches(tool, arguments)
    if not tool.required:
        return [ToolCall(argument_state(tool.name, arguments))]
    return [_known_call(tool, arguments)]


def _known_call(tool: Tool, arguments: Payload) -> ToolCall:
    state = {"tool": tool.name}
    for field, key in (("command", tool.command), ("path", tool.path), ("content", tool.content)):
        if key:
            state[field] = text_at(arguments, key)
    if arguments.get(tool.folder):
        state["cwd"] = text_at(arguments, tool.folder)
    if tool.deletes:
        return ToolCall(state | {"content": ""}, deletes=True)
    if tool.name == "Write":
        return ToolCall(state, whole=state["content"])
    return ToolCall(state, edits=(text_edit(tool, arguments),) if tool.content else ())


def text_edit(tool: Tool, arguments: Payload) -> TextEdit:
    """One that does not say what it replaces, as for a notebook's cell, only adds."""
    old, new = arguments.get(tool.replaces), text_at(arguments, tool.content)
    return TextEdit(old if isinstance(old, str) else "", new, bool(arguments.get(tool.everywhere)))


def _searches(tool: Tool, arguments: Payload) -> list[ToolCall]:
    paths = arguments.get(tool.path) or "."
    calls = []
    for path in paths if isinstance(paths, list) else [paths]:
        if not isinstance(path, str):
            raise StateError(f"`{tool.path}` in the hook's input is not text")
        state = {"tool": tool.name, "path": path}
        if arguments.get(tool.glob):
            state["glob"] = arguments[tool.glob]
        elif "*" in path:
            state |= {"path": ".", "glob": path}
        calls.append(ToolCall(state))
    return calls


def argument_state(name: str, arguments: Payload) -> dict[str, str]:
    """The state for a tool that we do not know, from the usual names of arguments.

    Nothing says which of the others gets written, so `content` holds them all. Generated
    LangChain wirings import this, so it must keep its name and its meaning.
    """
    rest, state = dict(arguments), {"tool": name}
    for field, keys in _USUAL_KEYS.items():
        for key in keys:
            text = _as_text(key, rest.get(key))
            if text is not None:
                state[field] = text
                del rest[key]
                break
    texts = [rest[key] for key in _CONTENT_KEYS if isinstance(rest.get(key), str)]
    if len(rest) == len(texts) == 1:
        state["content"] = texts[0]
    elif rest:
        state["content"] = json.dumps(rest, ensure_ascii=False)
    return state


def _as_text(key: str, value: object) -> str | None:
    if not isinstance(value, list) or key not in _USUAL_KEYS["command"]:
        return value if isinstance(value, str) else None
    if key == "commands":
        return "\n".join(map(str, value))
    import shlex

    return shlex.join(map(str, value))
