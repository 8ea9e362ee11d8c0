"""What a generated hook script calls: `respond`, or else `jevc --hook`.

Those scripts are checked in, so both must keep their names and meanings in every release.
"""

import json
import sys
from collections.abc import Mapping
from typing import Any

from jevc.api import load
from jevc.errors import JevcError
from jevc.hosts.hook import answer, protected_globs, strictest
from jevc.hosts.protocol import dialect_named
from jevc.hosts.roots import possible_roots


def respond(request: Mapping[str, Any]) -> tuple[str, str]:
    """`deny`, `ask`, `allow`, `note`, `send back` or `failure`, and what to say."""
    try:
        program = load(request["program"])
        dialect, answers = dialect_named(request["dialect"]), []
        for root in [request["root"]] if request["root"] else possible_roots(program):
            protected = protected_globs(request["protected"], request["folder"], root)
            rooted = program._replace(root=root)
            answers.append(
                answer(rooted, dialect, request["moment"], request["payload"], protected)
            )
        return strictest(answers)
    except JevcError as error:
        return "failure", str(error)
    except Exception as error:  # its text may hold the call
        return "failure", f"unexpected {type(error).__name__}"


def serve() -> None:
    """`respond`, with its argument and its result as JSON on the standard streams."""
    try:
        request = dict(json.loads(sys.stdin.buffer.read()))
    except (ValueError, TypeError):
        print("jevc: `--hook` is for a generated hook script to call", file=sys.stderr)
        sys.exit(2)
    print(json.dumps(respond(request)))
