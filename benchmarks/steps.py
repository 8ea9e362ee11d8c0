"""Whether a step is due depends on the worktree, so it is measured beside `git status`."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import timing
from benchmarks.enforce import git
from benchmarks.scale import monorepo
from benchmarks.timing import Figure, Usage

SPEC = """\
version: 1
state: tool-call
emit: [claude-hook]
patterns:
  tests: {command: make test}
  untested: {command: git commit, missing_step: {step: tests, after_changes_to: [src]}, then: deny}
"""


def hook(root: Path, line: str) -> Usage:
    payload = {"session_id": "one", "hook_event_name": "PreToolUse", "cwd": str(root)}
    call = {"tool_name": "Bash", "tool_input": {"command": line}}
    script = [timing.installed() / "python", "steps/claude_hook.py"]
    return timing.run(script, root, json.dumps(payload | call))


def refused_commit(root: Path) -> Usage:
    usage = hook(root, "git commit -m Done")
    if '"deny"' not in usage.output:
        raise RuntimeError(f"expected the step to be due, and got {usage.output!r}")
    return usage


def measure() -> Iterator[Figure]:
    root = monorepo()
    (root / "steps.jevc.yaml").write_text(SPEC)
    timing.jevc(root, "compile")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "Start")
    hook(root, "ls")  # the session begins
    (root / "src/package0/module1/file0.py").write_text("edited = True\n")
    status = partial(timing.run, ["git", "status", "--porcelain"], root)
    status()  # refreshes the index
    ratio = timing.against(partial(refused_commit, root), status, 9)
    yield Figure("100,000 files: a step check, against `git status`", ratio, 2)
