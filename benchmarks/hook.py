"""The generated hook runs before every tool call, so one that patterns settle must be cheap."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from statistics import median

ROUNDS = 21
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


def run(command: list[str], root: Path, stdin: str = "") -> tuple[float, str]:
    """The CPU time of the process and its children, and what it printed."""
    # Bytecode is cached, as in any installation. There is no key, so nothing can be asked.
    environment = {"PATH": os.path.dirname(sys.executable), "CLAUDE_PROJECT_DIR": str(root)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, cwd=root, env=environment, input=stdin, capture_output=True, text=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), done.stdout


def ratio(python: str, root: Path, call: Call) -> float:
    tool, arguments, expected = call
    payload = json.dumps({"tool_name": tool, "tool_input": arguments, "cwd": str(root)})
    ratios = []
    for _ in range(ROUNDS):
        bare, _ = run([sys.executable, "-c", "pass"], root)
        hook, output = run([python, "guard/claude_hook.py"], root, payload)
        said = json.loads(output)["hookSpecificOutput"]["permissionDecision"] if output else None
        if said != expected:
            raise RuntimeError(f"expected {expected} for {arguments}, and got {output!r}")
        ratios.append(hook / bare)
    return median(ratios)


def measure() -> list[tuple[str, float, float]]:
    """(label, CPU time against `python -c pass`, limit)."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / "guard.jevc.yaml").write_text(SPEC)
        run([sys.executable, "-m", "jevc", "compile", "guard.jevc.yaml"], root)
        venv.create(root / "bare", symlinks=True)
        own, bare = sys.executable, str(root / "bare/bin/python")
        return [
            ("hook: a denied command against `python -c pass`", ratio(own, root, DENIED), 8),
            ("hook: an allowed command against `python -c pass`", ratio(own, root, ALLOWED), 8),
            ("hook: a file read against `python -c pass`", ratio(own, root, READ), 8),
            ("hook: an allowed command, from a Python without jevc", ratio(bare, root, ALLOWED), 8),
        ]


if __name__ == "__main__":
    for label, figure, limit in measure():
        print(f"{label}: {figure:.2f} (limit {limit})")
