"""Claude Code."""

from jevc.hosts.protocol import SECONDS, TEXT, Layout, Moment, Payload, Tool
from jevc.hosts.tools import object_at, text_at, text_edit, tool_calls
from jevc.session.calls import ToolCall

TITLE = "Claude Code"
SIGNS = (".claude", "CLAUDE.md")
LIFT_COMMAND = "claude -p"
FIRST_STEP = ""
LIMITS = ("if started in a subfolder, it loads none of the project's hooks",)
ALSO_RUNS = ""
SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
# Copilot and Cursor run these entries too, and ignore `args`. So the command is one line.
LAYOUT = Layout(
    script_at="os.path.join(os.getenv('CLAUDE_PROJECT_DIR',''),sys.argv[1])",
    holds_only_hooks=False,
    keys={"type": "command", "timeout": SECONDS},
    call_keys={"onFailure": "block"},  # or a hook that runs out of time stops nothing
)

_OTHER_TOOLS = (
    "Agent AskUserQuestion EnterPlanMode ExitPlanMode Skill Task TaskCreate TaskGet TaskList "
    "TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch"
)

MARKS = ("prompt_id",)
CALL_KEYS = ("tool_name", "tool_input")
EVENTS: dict[Moment, str] = {"call": "PreToolUse", "after": "PostToolUse", "stop": "Stop"}
TOOLS = {
    "Bash": Tool("Bash", command="command"),
    "PowerShell": Tool("PowerShell", command="command"),
    "Read": Tool("Read", path="file_path"),
    "Write": Tool("Write", path="file_path", content="content"),
    "Edit": Tool("Edit", "", "file_path", "new_string", "old_string", "replace_all"),
    "NotebookEdit": Tool("NotebookEdit", path="notebook_path", content="new_source"),
    "Grep": Tool("Grep", path="path", glob="glob"),
    "Glob": Tool("Glob", path="path"),
    **{name: Tool(name) for name in _OTHER_TOOLS.split()},
}


def _reply(**keys: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **keys}}


# There is none for `allow`, which would skip the host's own prompt.
REPLIES = {
    "deny": _reply(permissionDecision="deny", permissionDecisionReason=TEXT),
    "ask": _reply(permissionDecision="ask", permissionDecisionReason=TEXT),
    "note": {"systemMessage": TEXT, **_reply(additionalContext=TEXT)},
    "send back": {"decision": "block", "reason": TEXT},
}


def calls(payload: Payload) -> list[ToolCall]:
    name = text_at(payload, "tool_name")
    if name == "MultiEdit":
        return [_multi_edit(object_at(payload, "tool_input"))]
    return tool_calls(TOOLS, name, payload.get("tool_input"))


def _multi_edit(arguments: Payload) -> ToolCall:
    edits = tuple(text_edit(TOOLS["Edit"], edit) for edit in arguments["edits"])
    state = {"tool": "MultiEdit", "path": text_at(arguments, "file_path")}
    state["content"] = "\n".join(edit.new for edit in edits)
    return ToolCall(state, edits=edits)


def ended_well(payload: Payload) -> bool:
    """A failure fires another event. This one also follows a start in the background."""
    response = object_at(payload, "tool_response")
    doubts = ("backgroundTaskId", "returnCodeInterpretation", "interrupted", "isError")
    return "tool_response" in payload and not any(map(response.get, doubts))


def request(payload: Payload) -> str | None:
    from jevc.hosts.claude.transcript import last_request

    return last_request(payload.get("transcript_path"), payload.get("prompt_id"))


def switch_that_is_off(settings: Payload) -> tuple[str, ...]:
    return ("disableAllHooks",) if settings.get("disableAllHooks") is True else ()
