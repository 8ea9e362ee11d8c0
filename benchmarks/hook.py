"""The generated hook runs before every tool call, so it must be cheap."""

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
emit: [claude-hook: {to: .claude/settings.json}]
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
UNCONCERNED = ("Bash", {"command": "cd app && pytest -q 2>&1 | tail -5"}, None)
READ = ("Read", {"file_path": "src/app.py"}, None)
DENIED = ("Bash", {"command": "cd app && git push -f"}, "deny")
ALLOWED = ("Bash", {"command": "cat src/app.py | grep -n main && pytest -q > tests/log"}, None)

Call = tuple[str, dict[str, str], str | None]


def ratio(python: Path, root: Path, call: Call) -> float:
    """Of the entry's whole command, with its shell."""
    tool, arguments, expected = call
    settings = json.loads((root / ".claude/settings.json").read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    command = command.replace("python3", str(python), 1)
    payload = json.dumps({"tool_name": tool, "tool_input": arguments, "cwd": str(root)})
    hook = partial(timing.run, ["sh", "-c", command], root, payload)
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
    yield Figure("hook: a command that no rule concerns", ratio(own, root, UNCONCERNED), 2.5)
    yield Figure("hook: a file read that no rule concerns", ratio(own, root, READ), 2.5)
    yield Figure("hook: a command that patterns deny", ratio(own, root, DENIED), 5)
    yield Figure("hook: a command that patterns allow", ratio(own, root, ALLOWED), 5)
    yield Figure("hook: the same, from a Python without jevc", ratio(other, root, ALLOWED), 8)
