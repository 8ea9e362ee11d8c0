"""Steps and the end of a turn, as each host reports them."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from jevc.hosts.protocol import dialect_named
from tests.hosts.dialects import (
    DIALECTS,
    Call,
    Script,
    install,
    payload_of,
    run_entry,
    spawned,
)
from tests.support.machine import shared_data

pytestmark = pytest.mark.slow

RULES = """
patterns:
  runs_tests: {command: make test}
  untested:
    command: git commit
    missing_step: {step: runs_tests, after_changes_to: [src]}
    then: deny
  undocumented: {changes: [src], without_changes: [docs], then: ask, reason: Update the docs.}
"""
COMMIT = "git commit -am x"
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


@pytest.fixture
def guard(project):
    project.write("src/a.py", "a = 1\n")
    install(project, RULES)
    project.commit()
    return project


def after(dialect, line, root, status, session="one"):
    """What the host sends when the command has ended, having printed a misleading last line."""
    payload = payload_of(dialect, line, root, session)
    text = (
        f"<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code {status}>"
    )
    if dialect == "copilot":
        return payload | {"toolResult": {"resultType": "success", "textResultForLlm": text}}
    if dialect.startswith("cursor"):
        output = json.dumps({"exitCode": status})
        return payload | {"hook_event_name": "postToolUse", "tool_output": output}
    if dialect == "gemini":
        failure = f"Exit Code: {status}\n" if status else ""
        text = f"Output: Exit Code: 1\nok\n{failure}Process Group PGID: 7"
        return payload | {"hook_event_name": "AfterTool", "tool_response": {"llmContent": text}}
    item = {"type": "CommandExecution", "id": "call_1", "exit_code": status}
    transcript = root.parent / "rollout.jsonl"
    transcript.write_text(json.dumps({"payload": {"type": "item_completed", "item": item}}) + "\n")
    return (
        payload
        | {"hook_event_name": "PostToolUse"}
        | {
            "claude": {"tool_response": {"backgroundTaskId": "b"} if status else {"stdout": ""}},
            "codex": {"tool_response": "ok", "transcript_path": str(transcript)},
            "copilot-guest": {
                "tool_result": {"result_type": "success", "text_result_for_llm": text}
            },
        }[dialect]
    )


def ending(dialect, root, is_again=False):
    payload = payload_of(dialect, "", root)
    for key in ("tool_name", "tool_input", "toolName", "toolArgs"):
        payload.pop(key, None)
    if dialect.startswith("cursor"):
        return payload | {
            "hook_event_name": "stop",
            "status": "completed",
            "loop_count": int(is_again),
        }
    event = {"hook_event_name": "AfterAgent" if dialect == "gemini" else "Stop"}
    keys = {"stopReason": "end_turn"} if dialect == "copilot" else event
    return payload | keys | {"stop_hook_active": is_again}


@each_dialect
def test_commit_waits_for_tests_that_ended_well(guard, monkeypatch, dialect):
    script = Script(guard, dialect, monkeypatch)
    assert script.judge("./format")[0] == "allow"  # no rule concerns it, yet it may write
    guard.write("src/a.py", "a = 2\n")
    for status, verdict in ((3, "deny"), (0, "allow")):
        assert script.output(after(dialect, "make test", guard.root, status)) == ""
        assert script.judge(COMMIT)[0] == verdict


@each_dialect
def test_agent_is_sent_back_once(guard, monkeypatch, dialect):
    script = Script(guard, dialect, monkeypatch)
    script.judge("ls")
    assert script.output(ending(dialect, guard.root)) == ""
    guard.write("src/a.py", "a = 2\n")
    assert script.output(ending(dialect, guard.root, is_again=True)) == ""
    reply = json.loads(script.output(ending(dialect, guard.root)))
    if dialect.startswith("cursor"):
        assert "Update the docs." in reply["followup_message"]
    else:
        assert reply["decision"] == "block"
        assert "Update the docs." in reply["reason"]
    assert script.output(ending(dialect, guard.root)) == ""


def test_step_belongs_to_the_worktree_that_the_line_goes_to(guard, monkeypatch):
    def ran(line):
        script.output(after("claude", line, guard.root, 0))

    def verdicts():
        lines = [COMMIT, f"cd ../tree && {COMMIT}", "git -C ../tree commit -am x"]
        return [script.judge(line)[0] for line in lines]

    guard.git("worktree", "add", "--quiet", "../tree")
    guard.git("init", "--quiet", "../other")
    script = Script(guard, "claude", monkeypatch)
    script.judge("cd ../tree && ./generate")
    guard.write("../tree/src/a.py", "a = 2\n")
    assert verdicts() == ["allow", "deny", "deny"]
    assert script.judge(f"make test && cd ../tree && {COMMIT}")[0] == "deny"
    assert script.judge(f"cd ../tree && make test && {COMMIT}")[0] == "allow"
    guard.write("src/a.py", "a = 3\n")
    ran("cd ../tree && make test")
    ran("cd ../other && make test")
    assert verdicts() == ["deny", "allow", "allow"]
    ran("cd src && make test")
    assert verdicts() == ["allow"] * 3


def test_broken_hook_never_keeps_an_agent_working(guard):
    def said(payload):
        done = run_entry(guard, "gemini", payload, event=2)
        assert done.returncode != 2
        return done.stdout

    assert said("{") == ""
    guard.write("prompts/guard/decisions.json", "{")
    assert "could not check your work" in said(ending("gemini", guard.root))
    assert said(ending("gemini", guard.root, is_again=True)) == ""
    (guard.root / "prompts/guard/gemini_hook.py").unlink()
    assert said(ending("gemini", guard.root)) == ""


def test_once_a_session_has_begun_plain_calls_need_no_jevc(guard, monkeypatch):
    script, asked = Script(guard, "claude", monkeypatch), []
    script.judge("ls")
    script.names["ask_jevc"] = lambda request: asked.append(request["payload"]) or ("allow", "")
    script.judge("ls")
    script.judge(Call("Read", "src/a.py"))
    script.output(after("claude", "ls", guard.root, 0))
    assert asked == []
    script.judge("ls", session="two")
    assert len(asked) == 1


@pytest.mark.parametrize(
    "folder", ["claude", "codex", "gemini", "copilot", "copilot-via-claude-settings"]
)
def test_real_reports_of_failed_or_unfinished_calls_are_no_steps(folder):
    dialect = dialect_named("copilot_as_claude" if "via" in folder else folder)
    for file in shared_data("payloads", folder).glob("[APp][fo]*Tool*"):
        doubts = ["exit3", "background", "no-match", "Failure"]
        if folder == "codex":
            doubts.append("Bash")  # its transcript is not here
        is_sound = not any(doubt in file.name for doubt in doubts)
        assert dialect.ended_well(json.loads(file.read_text())) == is_sound, file.name


def test_two_agents_and_kills_leave_the_digests_sound(guard):
    def verdicts():
        payloads = [(host, payload_of(host, COMMIT, guard.root, host)) for host in hosts]
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda pair: spawned(guard, *pair)[0], payloads))

    hosts = ("claude", "gemini")
    assert verdicts() == ["allow", "allow"]
    guard.write("src/a.py", "a = 2\n")
    assert verdicts() == ["deny", "deny"]
    tested = json.dumps(after("claude", "make test", guard.root, 0, "claude")).encode()
    for milliseconds in range(40, 400, 60):
        command = [sys.executable, "prompts/guard/claude_hook.py"]
        with subprocess.Popen(command, cwd=guard.root, stdin=subprocess.PIPE) as hook:
            hook.stdin.write(tested)
            hook.stdin.close()
            time.sleep(milliseconds / 1000)
            hook.send_signal(signal.SIGKILL)
    guard.write("src/a.py", "a = 3\n")
    assert verdicts() == ["deny", "deny"]
    run_entry(guard, "claude", tested.decode(), event=1)
    assert verdicts() == ["allow", "allow"]  # the tests have seen these files, whoever ran them
