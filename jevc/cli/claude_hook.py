"""What the first release's claude_hook.py calls: `decide`, or else `jevc --claude-hook`.

Those scripts are checked in, so both must keep their names and meanings in every release.
"""

import json
import sys
from collections.abc import Mapping

from jevc.cli.hook import respond
from jevc.hosts.protocol import HAND_OVER, Payload, dialect_named


def decide(program: str | Mapping[str, object], payload: object) -> tuple[str, str]:
    """`deny`, `ask` or `allow`, and the reason to show. Any failure asks."""
    fields = payload if isinstance(payload, dict) else {}
    dialect = _dialect_of(fields)
    request = {"program": program, "payload": fields, "dialect": dialect, "moment": "call"}
    verdict, reason = respond(request | {"root": None, "folder": "", "protected": ()})
    if verdict == "failure":
        verdict, reason = "ask", f"jevc could not check this call: {reason}"
    if verdict == "ask" and "ask" not in dialect_named(dialect).REPLIES:
        return "deny", f"{reason}\n{HAND_OVER}"
    return "allow" if verdict == "note" else verdict, reason


def _dialect_of(payload: Payload) -> str:
    """Cursor and Copilot run Claude Code's entries too."""
    for name in ("cursor", "claude", "copilot_as_claude"):
        if payload.keys() & dialect_named(name).MARKS:
            return name
    return "claude"


def serve() -> None:
    """`decide`, with its arguments and its result as JSON on the standard streams."""
    try:
        call = json.loads(sys.stdin.buffer.read())
        program, payload = call["program"], call["payload"]
    except (ValueError, LookupError, TypeError):
        print("jevc: `--claude-hook` is for a generated claude_hook.py to call", file=sys.stderr)
        sys.exit(2)
    print(json.dumps(decide(program, payload)))
