"""One call, as each host would send it, and the hook's answer as that host would read it.

These follow what the hosts were seen to send, and owe nothing to jevc's own tables.
"""

import difflib
import io
import json
import os
import subprocess
import sys
from typing import NamedTuple

from tests.support.machine import BIN

HOSTS = ("claude", "codex", "copilot", "gemini", "cursor")
# Each dialect, with the host whose script meets it.
DIALECTS = {host: host for host in HOSTS} | {"copilot-guest": "claude", "cursor-guest": "claude"}
CAN_ASK = ("claude", "copilot", "copilot-guest")
PLACES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/jevc.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}


class Call(NamedTuple):
    tool: str  # Bash, Read, Write, Edit, or an MCP tool of the server `notes`
    subject: str  # the line or the path
    before: str = ""  # the whole file
    after: str = ""


def install(project, entries, hosts=HOSTS, options=""):
    """Compiles prompts/guard.jevc.yaml, with a hook for each of the hosts."""
    emit = "".join(f"  - {host}-hook: {{to: ../{PLACES[host]}, {options}}}\n" for host in hosts)
    project.write(
        "prompts/guard.jevc.yaml", f"version: 1\nstate: tool-call\nemit:\n{emit}{entries}"
    )
    project.ok("compile")
    return project


def patch(call):
    lines = [f"*** Add File: {call.subject}", *(f"+{line}" for line in call.after.splitlines())]
    if call.tool == "Edit":
        diff = difflib.unified_diff(call.before.splitlines(), call.after.splitlines(), lineterm="")
        hunks = ["@@" if line.startswith("@@") else line for line in list(diff)[2:]]
        lines = [f"*** Update File: {call.subject}", *hunks]
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])


def tool_of(dialect, call, root):
    """The name and the arguments that the host's model would give."""
    line, path, old, new = call.subject, os.path.join(root, call.subject), call.before, call.after
    tools = {
        "claude": {
            "Bash": ("Bash", {"command": line}),
            "Read": ("Read", {"file_path": path}),
            "Write": ("Write", {"file_path": path, "content": new}),
            "Edit": ("Edit", {"file_path": path, "old_string": old, "new_string": new}),
            "mcp": (f"mcp__notes__{call.tool}", {"text": line}),
        },
        "codex": {
            "Bash": ("Bash", {"command": line}),
            "Read": ("Bash", {"command": f"cat {line}"}),
            "Write": ("apply_patch", {"command": patch(call)}),
            "Edit": ("apply_patch", {"command": patch(call)}),
            "mcp": (f"mcp__notes__{call.tool}", {"text": line}),
        },
        "copilot": {
            "Bash": ("bash", {"command": line, "description": "run it"}),
            "Read": ("view", {"path": path}),
            "Write": ("create", {"path": path, "file_text": new}),
            "Edit": ("edit", {"path": path, "old_str": old, "new_str": new}),
            "mcp": (f"notes-{call.tool}", {"text": line}),
        },
        "gemini": {
            "Bash": ("run_shell_command", {"command": line}),
            "Read": ("read_file", {"file_path": line}),
            "Write": ("write_file", {"file_path": line, "content": new}),
            "Edit": (
                "replace",
                {"file_path": line, "instruction": "edit", "old_string": old, "new_string": new},
            ),
            "mcp": (f"mcp_notes_{call.tool}", {"text": line}),
        },
        "cursor": {
            "Bash": ("Shell", {"command": line, "cwd": ""}),
            "Read": ("Read", {"file_path": path}),
            "Write": ("Write", {"file_path": path, "content": new}),
            "Edit": ("Write", {"file_path": path, "content": new}),
            "mcp": (f"MCP:{call.tool}", {"text": line}),
        },
    }[dialect.removesuffix("-guest")]
    name, arguments = tools.get(call.tool, tools["mcp"])
    return call.tool if dialect == "copilot-guest" and call.tool in tools else name, arguments


def payload_of(dialect, call, root, session="one"):
    if isinstance(call, str):
        call = Call("Bash", call)
    payload = envelope(dialect, *tool_of(dialect, call, str(root)), root, session)
    if payload.get("tool_name", "").startswith("mcp_notes_"):
        payload["mcp_context"] = {"server_name": "notes", "tool_name": call.tool}
    return payload


def envelope(dialect, name, arguments, root, session="one"):
    if dialect == "copilot":
        return {"sessionId": session, "cwd": str(root), "toolName": name, "toolArgs": arguments}
    payload = {"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": arguments}
    if dialect.startswith("cursor"):
        keys = {"conversation_id": session, "cursor_version": "2", "workspace_roots": [str(root)]}
        return payload | keys | {"hook_event_name": "preToolUse"}
    return (
        payload
        | {"session_id": session, "cwd": str(root)}
        | {
            "claude": {"tool_use_id": "call_1"},
            "codex": {"tool_use_id": "call_1", "turn_id": "turn_1"},
            "copilot-guest": {"timestamp": "2026-01-01T00:00:00.000Z"},
            "gemini": {"timestamp": "2026-01-01T00:00:00.000Z", "hook_event_name": "BeforeTool"},
        }[dialect]
    )


def heard(dialect, output):
    """The verdict that the host would act on, and the reason."""
    if dialect.startswith("cursor"):
        reply = json.loads(output)
        return reply["permission"], reply.get("user_message", "")
    reply = json.loads(output or "{}")
    if dialect == "gemini":
        return reply.get("decision", "allow"), reply.get("reason") or reply.get("systemMessage", "")
    if dialect != "copilot":
        reply = reply.get("hookSpecificOutput", {})
    assert reply.get("permissionDecision") != "allow"  # it would skip the host's own prompt
    text = reply.get("permissionDecisionReason") or reply.get("additionalContext", "")
    return reply.get("permissionDecision", "allow"), text


def as_told(dialect, verdict):
    return "deny" if verdict == "ask" and dialect not in CAN_ASK else verdict


def entry(project, host, event=0):
    """Our hook, under the first event of the host's file or a later one."""
    item = list(json.loads(project.read(PLACES[host]))["hooks"].values())[event][-1]
    return item["hooks"][0] if "hooks" in item else item


def run_entry(project, dialect, payload, env=(), shell=("/bin/sh", "-c"), event=0):
    hook = entry(project, DIALECTS[dialect], event)
    environment = {
        "PATH": f"{BIN}{os.pathsep}{os.defpath}",
        "CLAUDE_PROJECT_DIR": str(project.root),
        "TMPDIR": str(project.root.parent),
        "HOME": str(project.root.parent),
        "TYPESAFE_BASE_URL": os.environ["TYPESAFE_BASE_URL"],
    }
    return subprocess.run(
        [*shell, hook.get("command") or hook["bash"]],
        input=payload if isinstance(payload, str) else json.dumps(payload),
        cwd=project.root,
        env=environment | dict(env),
        capture_output=True,
        encoding="utf-8",
    )


def spawned(project, dialect, payload, **options):
    done = run_entry(project, dialect, payload, **options)
    assert done.returncode == 0, done.stderr
    return heard(dialect, done.stdout)


class Script:
    """A generated script, run in this process, which is quick."""

    def __init__(self, project, dialect, monkeypatch, folder="prompts/guard"):
        self.root, self.dialect, self._monkeypatch = project.root, dialect, monkeypatch
        path = project.root / folder / f"{DIALECTS[dialect]}_hook.py"
        self.names = {"__name__": "hook", "__file__": str(path)}
        exec(compile(path.read_bytes(), path, "exec"), self.names)
        monkeypatch.chdir(project.root)
        monkeypatch.setenv("TMPDIR", str(project.root.parent))

    def output(self, payload):
        printed = io.StringIO()
        with self._monkeypatch.context() as patched:
            patched.setattr(
                sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))
            )
            patched.setattr(sys, "stdout", printed)
            patched.setattr(sys, "argv", ["hook"])
            patched.setattr(os, "_exit", lambda _: None)
            patched.setattr("gc.disable", lambda: None)
            self.names["main"]()
        return printed.getvalue()

    def judge(self, call, session="one"):
        payload = (
            call if isinstance(call, dict) else payload_of(self.dialect, call, self.root, session)
        )
        return heard(self.dialect, self.output(payload))
