"""What the first release's claude_hook.py calls: `decide`, or else `jevc --claude-hook`.

Those scripts are checked in, so both must keep their names and meanings in every release.
"""

import json
import sys
from collections.abc import Mapping

from jevc.api import load
from jevc.cli.hook import respond
from jevc.errors import JevcError
from jevc.hosts.first_release import dialect_of, possible_roots
from jevc.hosts.hook import strictest
from jevc.hosts.protocol import HAND_OVER, dialect_named


def decide(program: str | Mapping[str, object], payload: object) -> tuple[str, str]:
    """`deny`, `ask` or `allow`, and the reason to show. Any failure asks."""
    fields = payload if isinstance(payload, dict) else {}
    dialect = dialect_of(fields)
    request = {"program": program, "dialect": dialect, "moment": "call", "protected": ()}
    try:
        roots = possible_roots(load(program))
    except JevcError:
        roots = [None]  # `respond` fails in the same way, and says why
    answers = [respond(request | {"payload": fields, "root": root}) for root in roots]
    verdict, reason = strictest(answers)
    if verdict == "failure":
        verdict, reason = "ask", f"jevc could not check this call: {reason}"
    if verdict == "ask" and "ask" not in dialect_named(dialect).REPLIES:
        return "deny", f"{reason}\n{HAND_OVER}"
    return "allow" if verdict == "note" else verdict, reason


def serve() -> None:
    """`decide`, with its arguments and its result as JSON on the standard streams."""
    try:
        call = json.loads(sys.stdin.buffer.read())
        program, payload = call["program"], call["payload"]
    except (ValueError, LookupError, TypeError):
        print("jevc: `--claude-hook` is for a generated claude_hook.py to call", file=sys.stderr)
        sys.exit(2)
    print(json.dumps(decide(program, payload)))
