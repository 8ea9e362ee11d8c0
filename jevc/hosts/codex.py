"""Codex."""

import contextlib
import re

from jevc.hosts import claude
from jevc.hosts.protocol import SECONDS, Layout, Payload, Tool
from jevc.hosts.tools import object_at, text_at, tool_calls
from jevc.session.calls import ToolCall

TITLE = "Codex"
SIGNS = (".codex",)
LIFT_COMMAND = "codex exec --skip-git-repo-check --ephemeral -s read-only -"
FIRST_STEP = "start `codex` here, trust the project, and trust jevc's hooks in `/hooks`"
LIMITS = ("what the agent types into a running shell reaches no hook",)
ALSO_RUNS = ""
SETTINGS = (".codex/config.toml",)
# Any change to an entry switches it off until each user trusts it again, so keep these as they are.
LAYOUT = Layout(
    # No variable names the root. A project in a subfolder has its script below the session's.
    script_at="[*filter(os.path.isfile,[sys.argv[-1]+'/'+sys.argv[1]]),sys.argv[1]][0]",
    last_argument='"$(git rev-parse --show-toplevel)"',
    starts_at_top=True,
    keys={"type": "command", "timeout": SECONDS},
)

MARKS = ("turn_id",)
CALL_KEYS = claude.CALL_KEYS
EVENTS = claude.EVENTS
TOOLS = {
    "Bash": Tool("Bash", command="command"),
    "apply_patch": Tool("Edit", patch="command"),
    "view_image": Tool("Read", path="path"),
    "update_plan": Tool("TodoWrite"),
}
REPLIES = {outcome: reply for outcome, reply in claude.REPLIES.items() if outcome != "ask"}


def calls(payload: Payload) -> list[ToolCall]:
    return tool_calls(TOOLS, text_at(payload, "tool_name"), payload.get("tool_input"))


def ended_well(payload: Payload) -> bool:
    """The event follows a failure too, and a command's status is in the transcript alone."""
    name, response = payload.get("tool_name"), payload.get("tool_response")
    if name == "apply_patch":
        return isinstance(response, str) and response.startswith("Exit code: 0\n")
    if name != "Bash":
        return response is not None and not object_at(payload, "tool_response").get("isError")
    id = text_at(payload, "tool_use_id")
    return _last_item(payload, "CommandExecution", id).get("exit_code") == 0


def request(payload: Payload) -> str | None:
    from jevc.hosts.transcripts import text_of

    content = _last_item(payload, "UserMessage").get("content")
    return "\n".join(text_of(content)) if content else None


def _last_item(payload: Payload, kind: str, id: str | None = None) -> Payload:
    from jevc.hosts.transcripts import last_rows

    with contextlib.suppress(OSError, ValueError):
        for row in last_rows(payload.get("transcript_path"), re.escape(id or kind).encode()):
            event = object_at(row, "payload")
            item = object_at(event, "item")
            is_wanted = item.get("type") == kind and id in (None, item.get("id"))
            if is_wanted and event.get("type") == "item_completed":
                return item
    return {}


def switch_that_is_off(settings: Payload) -> tuple[str, ...]:
    for key in ("hooks", "codex_hooks"):  # its older name still works
        if object_at(settings, "features").get(key) is False:
            return "features", key
    return ()
