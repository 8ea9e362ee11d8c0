"""Claude Code."""

import json

from jevc.errors import StateError
from jevc.hosts.protocol import Payload
from jevc.hosts.state import text_at

TITLE = "Claude Code"
CAN_ASK = True
ENTRY = "PreToolUse"

# Where each built-in tool keeps the fields of the state.
_INPUT_KEYS = {
    "Bash": {"command": "command"},
    "Read": {"path": "file_path"},
    "Write": {"path": "file_path", "content": "content"},
    "Edit": {"path": "file_path", "content": "new_string"},
    "NotebookEdit": {"path": "notebook_path", "content": "new_source"},
}
_PATH_KEYS = ("file_path", "notebook_path", "path")


def calls(payload: Payload) -> list[dict[str, str]]:
    if not isinstance(payload.get("tool_input"), dict):
        raise StateError("the hook's input is not a PreToolUse payload")
    tool = text_at(payload, "tool_name")
    return [{"tool": tool, **_tool_fields(tool, payload["tool_input"])}]


def request(payload: Payload) -> str | None:
    from jevc.hosts.claude.transcript import last_request

    return last_request(payload.get("transcript_path"), payload.get("prompt_id"))


def _tool_fields(tool: str, arguments: Payload) -> dict[str, str]:
    if tool in _INPUT_KEYS:
        return {field: text_at(arguments, key) for field, key in _INPUT_KEYS[tool].items()}
    if tool == "MultiEdit":
        content = "\n".join(text_at(edit, "new_string") for edit in arguments["edits"])
        return {"path": text_at(arguments, "file_path"), "content": content}
    if tool in ("Grep", "Glob"):
        return {"path": text_at(arguments, "path") if arguments.get("path") else "."}
    return _other_tool_fields(arguments)


def _other_tool_fields(arguments: Payload) -> dict[str, str]:
    """Nothing says which argument of an MCP tool gets written, so `content` holds all the rest."""
    rest, fields = dict(arguments), {}
    for field, keys in (("command", ("command",)), ("path", _PATH_KEYS)):
        present = [key for key in keys if isinstance(rest.get(key), str)]
        if present:
            fields[field] = rest.pop(present[0])
    if rest.keys() == {"content"} and isinstance(rest["content"], str):
        fields["content"] = rest["content"]
    elif rest:
        fields["content"] = json.dumps(rest, ensure_ascii=False)
    return fields
