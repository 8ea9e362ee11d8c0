"""What a generated claude_hook.py calls: `decide`, or else `jevc --claude-hook`.

Those scripts are checked in, so both must keep their names and meanings in every release.
"""

import json
import sys
from collections.abc import Mapping

from jevc.api import load
from jevc.errors import JevcError
from jevc.hosts import claude, hook


def decide(program: str | Mapping[str, object], payload: object) -> tuple[str, str]:
    """`deny`, `ask` or `allow`, and the reason to show. Any failure asks."""
    try:
        return hook.decide(load(program), claude, payload)
    except JevcError as error:
        cause = str(error)
    except Exception as error:  # its text may hold the call
        cause = f"unexpected {type(error).__name__}"
    return "ask", f"jevc could not check this call: {cause}"


def serve() -> None:
    """`decide`, with its arguments and its result as JSON on the standard streams."""
    try:
        call = json.loads(sys.stdin.buffer.read())
        program, payload = call["program"], call["payload"]
    except (ValueError, LookupError, TypeError):
        print("jevc: `--claude-hook` is for a generated claude_hook.py to call", file=sys.stderr)
        sys.exit(2)
    print(json.dumps(decide(program, payload)))
