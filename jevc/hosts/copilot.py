"""GitHub Copilot: its command line and its cloud agent."""

import json
import re

from jevc.hosts import claude
from jevc.hosts.protocol import SECONDS, TEXT, Layout, Moment, Payload, Tool
from jevc.hosts.tools import object_at, text_at, tool_calls
from jevc.session.calls import ToolCall

TITLE = "Copilot"
SIGNS = (".github/copilot-instructions.md", ".github/instructions")
LIFT_COMMAND = "copilot -s --available-tools=none"
FIRST_STEP = "start `copilot` here, and trust the folder"
LIMITS = ()
ALSO_RUNS = "claude"
SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
LAYOUT = Layout(
    is_grouped=False,
    frame={"version": 1},
    command_keys=("bash", "powershell"),
    keys={"type": "command", "timeoutSec": SECONDS},
)

_OTHER_TOOLS = (
    "fetch_copilot_cli_documentation list_agents list_bash read_agent report_intent "
    "session_store_sql sql write_agent"
)

MARKS = ("toolName", "sessionId")
CALL_KEYS = ("toolName", "toolArgs")
EVENTS: dict[Moment, str] = {"call": "preToolUse", "after": "postToolUse", "stop": "agentStop"}
TOOLS = {
    "bash": Tool("Bash", command="command"),
    "powershell": Tool("PowerShell", command="command"),
    "view": Tool("Read", path="path"),
    "create": Tool("Write", path="path", content="file_text"),
    "edit": Tool("Edit", path="path", content="new_str", replaces="old_str"),
    "apply_patch": Tool("Edit", patch="input"),
    "grep": Tool("Grep", path="paths", glob="glob"),
    "rg": Tool("Grep", path="paths", glob="glob"),
    "glob": Tool("Glob", path="paths"),
    "web_fetch": Tool("WebFetch"),
    "update_todo": Tool("TodoWrite"),
    "ask_user": Tool("AskUserQuestion"),
    "skill": Tool("Skill"),
    "task": Tool("Task"),
    "read_bash": Tool("TaskOutput"),
    "stop_bash": Tool("TaskStop"),
    **{name: Tool(name) for name in _OTHER_TOOLS.split()},
}
REPLIES = {
    "deny": {"permissionDecision": "deny", "permissionDecisionReason": TEXT},
    "ask": {"permissionDecision": "ask", "permissionDecisionReason": TEXT},
    "note": {"additionalContext": TEXT},
    "send back": claude.REPLIES["send back"],
}

_SUCCESS = re.compile(r"<shellId: \S+ completed with exit code 0>\s*\Z")


def calls(payload: Payload) -> list[ToolCall]:
    return calls_of(text_at(payload, "toolName"), payload.get("toolArgs"))


def calls_of(name: str, arguments: object) -> list[ToolCall]:
    if isinstance(arguments, str) and arguments.startswith("{"):  # as earlier releases send them
        arguments = json.loads(arguments)
    elif isinstance(arguments, str):
        name, arguments = "apply_patch", {"input": arguments}
    if "-" not in name:
        return tool_calls(TOOLS, name, arguments)
    # It is `SERVER-TOOL`, and either may have hyphens. The last one is the likeliest to part them.
    cuts = [index for index, character in enumerate(name) if character == "-"]
    *others, likeliest = [f"mcp__{name[:cut]}__{name[cut + 1 :]}" for cut in cuts]
    [call] = tool_calls(TOOLS, likeliest, arguments)
    return [call._replace(other_names=tuple(others))]


def ended_well(payload: Payload) -> bool:
    result = object_at(payload, "toolResult")
    name = text_at(payload, "toolName")
    return succeeded(name, result.get("resultType"), result.get("textResultForLlm"))


def succeeded(name: str, kind: object, text: object) -> bool:
    """A command that fails, or goes on in the background, is a `success` too."""
    if name in TOOLS and TOOLS[name].command and not _SUCCESS.search(str(text)):
        return False
    return kind == "success"


def request(payload: Payload) -> str | None:
    return None  # only the end of a turn is told where the transcript is


def switch_that_is_off(settings: Payload) -> tuple[str, ...]:
    return claude.switch_that_is_off(settings)
