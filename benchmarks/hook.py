"""The generated hook runs before every tool call, so one that patterns settle must be cheap."""

import json
import venv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import timing
from benchmarks.timing import Figure

SPEC = """\
version: 1
model: jev-1.14.0
state: tool-call
emit: [claude-hook]
patterns:
  force_push: {command: git push, flags: [--force, -f], then: deny}
  wipes_folder: {command: rm, flags: [-r, -R], except_args: [node_modules, dist], then: ask}
  edits_locks: {writes: ["**/*.lock", "migrations/*.sql"], then: deny}
  reads_secrets: {reads: ["**/.env*", "!**/.env.example"], then: deny}
  edits_source: {writes: ["**", "!tests/**"]}
decisions:
  adds_secret: {kind: noul, instructions: Does `content` or `command` hold a real credential?}
rules:
  no_secrets: {when: {edits_source: true, adds_secret: true}, then: deny}
"""
# Each with the hook's decision; None is silence.
DENIED = ("Bash", {"command": "cd app && git push -f"}, "deny")
READ = ("Read", {"file_path": "src/app.py"}, None)
ALLOWED = ("Bash", {"command": "cat src/app.py | grep -n main && pytest -q > tests/log"}, None)

Call = tuple[str, dict[str, str], str | None]


def ratio(python: Path, root: Path, call: Call) -> float:
    tool, arguments, expected = call
    payload = json.dumps({"tool_name": tool, "tool_input": arguments, "cwd": str(root)})
    hook = partial(timing.run, [python, "guard/claude_hook.py"], root, payload)
    output = hook().output
    said = json.loads(output)["hookSpecificOutput"]["permissionDecision"] if output else None
    if said != expected:
        raise RuntimeError(f"expected {expected} for {arguments}, and got {output!r}")
    return timing.against_python(hook)


def measure() -> Iterator[Figure]:
    root, bare = timing.repository(), timing.scratch()
    (root / "guard.jevc.yaml").write_text(SPEC)
    timing.jevc(root, "compile")
    venv.create(bare, symlinks=True)
    own, other = timing.installed() / "python", bare / "bin/python"
    yield Figure("hook: a denied command", ratio(own, root, DENIED), 8)
    yield Figure("hook: an allowed command", ratio(own, root, ALLOWED), 8)
    yield Figure("hook: a file read", ratio(own, root, READ), 8)
    yield Figure(
        "hook: an allowed command, from a Python without jevc", ratio(other, root, ALLOWED), 8
    )
