"""`claude-hook`: a PreToolUse script. All that must work without jevc is in the script itself."""

from collections.abc import Iterator

from jevc.emit.code.literals import fill, python_header
from jevc.emit.code.loading import program_source
from jevc.emit.target import Job, Refusal
from jevc.findings.wording import listed
from jevc.hosts.claude.payload import FIELDS, VERDICTS
from jevc.program.model import TOOL_CALL, Program
from jevc.wire.questions import path_steps

_USE_PYTHON = "or use the `python` target and write the hook yourself"


def refusals(job: Job) -> Iterator[Refusal]:
    program = job.program
    if not program.rules:
        return  # the hook says nothing until there is one
    if program.state != TOOL_CALL:
        reason = "the hook builds a `tool-call` state, and this program does not declare one"
        yield Refusal(None, reason, f"set `state: tool-call`, {_USE_PYTHON}")
        return
    yield from _foreign_verdicts(program)
    yield from _foreign_fields(program)


def render(job: Job) -> str:
    return fill(_SCRIPT, header=python_header(job), source=program_source(job))


def _foreign_verdicts(program: Program) -> Iterator[Refusal]:
    way_out = f"use only {listed(VERDICTS)} as `verdicts`, {_USE_PYTHON}"
    for rule in program.rules.values():
        if rule.then not in VERDICTS:
            yield Refusal(rule.id, f"`{rule.id}` gives `{rule.then}`, which a hook cannot", way_out)
    # A verdict that no rule gives can still come from one of these.
    for key, verdict in (("otherwise", program.otherwise), ("on_unknown", program.on_unknown)):
        if verdict not in (*VERDICTS, None):
            yield Refusal(None, f"`{key}` is `{verdict}`, which a hook cannot give", way_out)


def _foreign_fields(program: Program) -> Iterator[Refusal]:
    for rule in program.rules.values():
        fields = [program.patterns[id].field for id in rule.evidence if id in program.patterns]
        for field in filter(None, fields):
            first, *rest = path_steps(field)
            if first not in FIELDS or rest not in ([], ["length"]):
                reason = f"`{rule.id}` tests `{field}`, which the hook never sends"
                way_out = f"test one of {listed(FIELDS)}, or leave the rule out with `only`"
                yield Refusal(rule.id, reason, way_out)


# It keeps to old syntax: a Python that is too old for jevc must still get as far as asking.
_SCRIPT = '''\
%header
"""A PreToolUse hook for Claude Code. It denies, asks or says nothing; any failure asks."""

from __future__ import annotations

import gc
import json
import os
import sys
import threading

SECONDS = 20  # keep the hook's `timeout` above this: a hook that is killed stops nothing
TOO_SLOW = f"it took more than {SECONDS} seconds"
PROGRAM: str | dict[str, object] = %source


def decide() -> tuple[str, str]:
    # The working folder follows the agent's `cd`.
    os.chdir(os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    try:
        payload = json.loads(sys.stdin.buffer.read())
    except ValueError:
        return failure("the hook's input is not JSON")
    try:
        from jevc.cli import claude_hook
    except ImportError:
        return decide_elsewhere(payload)
    return claude_hook.decide(PROGRAM, payload)


def decide_elsewhere(payload: object) -> tuple[str, str]:
    """pipx and `uv tool` keep jevc in an environment of its own, so this runs the program."""
    import subprocess

    folders = [".venv/bin", ".venv/Scripts", *os.get_exec_path(), "~/.local/bin"]
    folders = [os.path.abspath(os.path.expanduser(folder)) for folder in folders]
    paths = [os.path.join(folder, name) for folder in folders for name in ("jevc", "jevc.exe")]
    jevc = next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
    if not jevc:
        return failure(f"jevc is not on PATH, and {sys.executable} cannot import it")
    call = json.dumps({"program": PROGRAM, "payload": payload}).encode()
    try:
        done = subprocess.run(
            [jevc, "--claude-hook"], input=call, capture_output=True, check=True, timeout=SECONDS
        )
        verdict, reason = json.loads(done.stdout)
        return {"deny": "deny", "ask": "ask", "allow": "allow"}[verdict], reason
    except subprocess.TimeoutExpired:
        return failure(TOO_SLOW)
    except (OSError, subprocess.CalledProcessError, ValueError, TypeError, KeyError):
        return failure(f"{jevc} gave no verdict; reinstall it")


def failure(cause: str) -> tuple[str, str]:
    return "ask", f"jevc could not check this call: {cause}"


def main() -> None:
    gc.disable()  # the process is too short to gain by it
    decisions = [failure(TOO_SLOW)]

    def work() -> None:
        try:
            decisions.append(decide())
        except BaseException as error:  # its text may hold the call
            decisions.append(failure(f"unexpected {type(error).__name__}"))

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(SECONDS + 1)  # time to end a program that hangs
    verdict, reason = decisions[-1]
    if verdict != "allow":  # saying "allow" would skip Claude Code's own prompt
        output = {"permissionDecision": verdict, "permissionDecisionReason": reason}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}}))
    sys.stdout.flush()
    os._exit(0)  # waits for neither the worker nor Python's tidying up


if __name__ == "__main__":
    main()
'''
