"""Gemini CLI."""

import contextlib
import os
import re

from jevc.errors import StateError
from jevc.hosts import claude
from jevc.hosts.protocol import SECONDS, TEXT, Layout, Moment, Payload, Tool
from jevc.hosts.tools import object_at, text_at, tool_calls
from jevc.session.calls import ToolCall

TITLE = "Gemini CLI"
SIGNS = (".gemini", "GEMINI.md")
LIFT_COMMAND = "gemini --skip-trust"
FIRST_STEP = "start `gemini` here, and trust the folder"
LIMITS = (
    "if started in a subfolder, it loads none of the project's hooks",
    "with `--skip-trust`, it loads none either",
)
ALSO_RUNS = ""
SETTINGS = (".gemini/settings.json",)
_NAME = "jevc"
LAYOUT = Layout(
    holds_only_hooks=False,
    keys={"name": _NAME, "type": "command", "timeout": SECONDS * 1000},
    # On GitHub's runners, a hook gets no other variables than those that it names.
    call_keys={"env": {key: f"${{{key}:-}}" for key in ("TYPESAFE_API_KEY", "TYPESAFE_BASE_URL")}},
)

MARKS = ("timestamp",)
CALL_KEYS = claude.CALL_KEYS
EVENTS: dict[Moment, str] = {"call": "BeforeTool", "after": "AfterTool", "stop": "AfterAgent"}
TOOLS = {
    "run_shell_command": Tool("Bash", command="command", folder="dir_path"),
    "read_file": Tool("Read", path="file_path"),
    "write_file": Tool("Write", path="file_path", content="content"),
    "replace": Tool("Edit", "", "file_path", "new_string", "old_string", "allow_multiple"),
    "grep_search": Tool("Grep", path="dir_path", glob="include_pattern"),
    "search_file_content": Tool("Grep", path="dir_path", glob="include"),
    "read_many_files": Tool("Grep", path="include"),
    "glob": Tool("Glob", path="dir_path"),
    "list_directory": Tool("Glob", path="dir_path"),
    "web_fetch": Tool("WebFetch"),
    "google_web_search": Tool("WebSearch"),
    "write_todos": Tool("TodoWrite"),
    "ask_user": Tool("AskUserQuestion"),
    "activate_skill": Tool("Skill"),
    "invoke_agent": Tool("Agent"),
    "enter_plan_mode": Tool("EnterPlanMode"),
    "read_background_output": Tool("TaskOutput"),
    "list_background_processes": Tool("list_background_processes"),
    "update_topic": Tool("update_topic"),
}
# It knows `ask`, but then hangs when nobody is there, and a hook cannot tell whether anybody is.
REPLIES = {
    "deny": {"decision": "deny", "reason": TEXT},
    "note": {"systemMessage": TEXT},
    "send back": claude.REPLIES["send back"],
}

# What follows a command's output. Output can imitate a failure, but cannot hide one.
_FAILED = re.compile(
    r"^(?:Exit Code|Signal): \S+(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?"
    r"(?:\n</untrusted_context>)?\s*\Z",
    re.MULTILINE,
)
_FINISHED = re.compile(r"(?:<untrusted_context>\n)?Output: ")


def calls(payload: Payload) -> list[ToolCall]:
    name, server = text_at(payload, "tool_name"), object_at(payload, "mcp_context")
    if server:
        name = f"mcp__{text_at(server, 'server_name')}__{text_at(server, 'tool_name')}"
    found = tool_calls(TOOLS, name, payload.get("tool_input"))
    for call in found:
        _refuse_a_guess(call, text_at(payload, "cwd"))
    return found


def _refuse_a_guess(call: ToolCall, cwd: str) -> None:
    """Gemini drops a leading `@`, and `replace` looks in other folders for a file of that name."""
    path = str(call.state.get("path", ""))
    may_guess = path.startswith("@") or any(edit.old for edit in call.edits)
    if may_guess and not os.path.isabs(path) and not os.path.exists(os.path.join(cwd, path)):
        raise StateError("no file has that path, so Gemini would guess one; give its full path")


def ended_well(payload: Payload) -> bool:
    response = object_at(payload, "tool_response")
    if not response or response.get("error"):
        return False
    if payload.get("tool_name") != "run_shell_command":
        return True
    text = str(response.get("llmContent"))
    return bool(_FINISHED.match(text)) and not _FAILED.search(text)


def request(payload: Payload) -> str | None:
    from jevc.hosts.transcripts import last_rows, text_of

    with contextlib.suppress(OSError, ValueError):
        for row in last_rows(payload.get("transcript_path"), rb'"user"'):
            if row.get("type") == "user" and "functionResponse" not in str(row["content"]):
                return "\n".join(text_of(row.get("displayContent") or row["content"]))
    return None


def switch_that_is_off(settings: Payload) -> tuple[str, ...]:
    config = object_at(settings, "hooksConfig")
    if config.get("enabled") is False:
        return ("hooksConfig", "enabled")
    disabled = config.get("disabled")
    return ("hooksConfig", "disabled") if isinstance(disabled, list) and _NAME in disabled else ()
