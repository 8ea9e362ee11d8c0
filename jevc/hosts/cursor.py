"""Cursor. This follows its documentation and its SDK, and has never met the program itself."""

import contextlib
import json

from jevc.hosts.protocol import SECONDS, TEXT, Layout, Moment, Payload, Tool
from jevc.hosts.tools import text_at, tool_calls
from jevc.session.calls import ToolCall

TITLE = "Cursor"
SIGNS = (".cursor", ".cursorrules")
LIFT_COMMAND = "cursor-agent -p --trust --mode ask --output-format text"
FIRST_STEP = "open this folder in Cursor, and trust the workspace"
LIMITS = ("jevc's hook has never been tried in Cursor itself",)
ALSO_RUNS = ""  # it runs Claude Code's too, but lets a call pass when one fails
SETTINGS = ()
LAYOUT = Layout(
    is_grouped=False,
    frame={"version": 1},
    keys={"timeout": SECONDS},
    call_keys={"failClosed": True},
)

MARKS = ("cursor_version",)
CALL_KEYS = ("tool_name", "tool_input")
EVENTS: dict[Moment, str] = {"call": "preToolUse", "after": "postToolUse", "stop": "stop"}
TOOLS = {
    "Shell": Tool("Bash", command="command", folder="cwd"),
    "Read": Tool("Read", path="file_path"),
    "Write": Tool("Write", path="file_path", content="content"),  # an edit is one of these too
    "Delete": Tool("Edit", path="file_path", deletes=True),
    "Grep": Tool("Grep", path="file_path", glob="glob"),
}
REPLIES = {
    "deny": {"permission": "deny", "user_message": TEXT, "agent_message": TEXT},
    "allow": {"permission": "allow"},  # with `failClosed`, silence denies
    "note": {"permission": "allow", "user_message": TEXT, "agent_message": TEXT},
    "send back": {"followup_message": TEXT},
}


def calls(payload: Payload) -> list[ToolCall]:
    name = text_at(payload, "tool_name")
    if name.startswith("MCP:"):  # it does not say which server
        name = f"mcp__unknown__{name.removeprefix('MCP:')}"
    return tool_calls(TOOLS, name, payload.get("tool_input"))


def ended_well(payload: Payload) -> bool:
    if payload.get("tool_name") != "Shell":
        return "tool_output" in payload
    with contextlib.suppress(ValueError, TypeError, KeyError):
        return bool(json.loads(payload["tool_output"])["exitCode"] == 0)
    return False


def request(payload: Payload) -> str | None:
    return None  # the format of its transcripts is not published


def switch_that_is_off(settings: Payload) -> tuple[str, ...]:
    return ()
