"""`run`, the LangChain middleware and the Claude Code hook, from a compiled spec."""

import asyncio
import json
import os
import sys

import pytest

from tests.emit.code import support
from tests.support.claude import drive
from tests.support.machine import BIN, program
from tests.support.stub import Fault, Stub

SHIP = {"tool": "Bash", "command": "shipit prod"}
NODE_CALLER = """
const { run } = await import("./guard/sdk.js");
const matches = { ships: true, wipes: false, edits_source: false };
const { verdict, output } = await run({ tool: "Bash" }, (residual) => residual, matches);
console.log(JSON.stringify([verdict, output]));
"""


def secrets(id, question, state):
    return 0.95 if "hunter2" in json.dumps(state) else 0.02


@pytest.fixture
def guard(project):
    project.write("guard.jevc.yaml", support.GUARD)
    project.ok("compile")
    return project


def hook(guard, payload, env=(), python=(sys.executable,)):
    text = payload if isinstance(payload, str) else json.dumps({"cwd": str(guard.root)} | payload)
    env = {"TYPESAFE_BASE_URL": os.environ["TYPESAFE_BASE_URL"]} | dict(env)
    done = support.run(*python, "guard/claude_hook.py", cwd=guard.root, env=env, stdin=text)
    if not done.stdout:
        return None, ""
    output = json.loads(done.stdout)["hookSpecificOutput"]
    return output["permissionDecision"], output["permissionDecisionReason"]


def call(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments}


@pytest.mark.parametrize("residual", ["", " \n", "Be brief.\n"])
def test_llm_is_called_only_for_a_residual(guard, residual):
    guard.write("guard/residual.md", residual.encode())
    expected = residual if residual.strip() else None
    wiring = support.imported(guard.root / "guard/wiring.py")

    async def echo(prompt, *_):
        return prompt

    for outcome in (
        wiring.run(SHIP, lambda prompt, *_: prompt),
        asyncio.run(wiring.arun(SHIP, echo)),
    ):
        assert (outcome.verdict, outcome.output) == ("deny", expected)
    support.tsc(guard.root, "guard/sdk.ts")
    done = support.run(program("node"), "--input-type=module", cwd=guard.root, stdin=NODE_CALLER)
    assert json.loads(done.stdout) == ["deny", expected]


def test_middleware_guards_a_real_agent(guard):
    calls = [
        *(
            ["shell", {"command": line}]
            for line in ("shipit prod", "rm -r a", "rm -r approved", "ls")
        ),
        *(["write_file", {"file_path": "a.py", "content": text}] for text in ("hunter2", "pass")),
    ]
    with Stub(secrets) as stub:
        script = support.CONSUMERS / "drive_agent.py"
        output = support.run_with_langchain(script, guard.root, stub, json.dumps(calls))
    assert json.loads(output) == 2 * [
        [
            "The tool was not run (deny). Use the pipeline.",
            "The tool was not run (ask). wipes",
            "ran",
            "ran",
            "The tool was not run (deny). No credentials.",
            "ran",
        ]
    ]


@pytest.mark.parametrize(
    ("payload", "verdict"),
    [
        (call("Bash", command="cd a && shipit prod"), "deny"),
        (call("Bash", command="rm -r src"), "ask"),
        (call("Bash", command="echo shipit prod"), None),
        (call("Write", file_path="ROOT/a.py", content="hunter2"), "deny"),
        (call("Write", file_path="ROOT/tests/a.py", content="hunter2"), None),
        (call("Write", file_path="ROOT/tests/../a.py", content="hunter2"), "deny"),
        (call("Edit", file_path="ROOT/a.py", old_string="hunter2", new_string="x"), None),
        (call("MultiEdit", file_path="a.py", edits=[{"new_string": "hunter2"}]), "deny"),
        (call("NotebookEdit", notebook_path="ROOT/a.ipynb", new_source="hunter2"), "deny"),
        (call("Read", file_path="ROOT/a.py"), None),
        (call("mcp__shell__run", command="shipit prod"), "deny"),
        (call("mcp__files__put", path="a.py", text="hunter2"), "ask"),
        (call("WebSearch", query="shipit prod"), None),
    ],
)
def test_hook_builds_the_state_and_is_silent_on_allow(guard, payload, verdict):
    payload = json.loads(json.dumps(payload).replace("ROOT", str(guard.root)))
    with Stub(secrets) as stub:
        assert hook(guard, payload, stub.environment)[0] == verdict


@pytest.mark.parametrize("payload", ["", "{", "[]", call("Bash"), call("Write", file_path=1)])
def test_hook_asks_on_a_bad_payload(guard, payload):
    verdict, reason = hook(guard, payload)
    assert verdict == "ask" and "could not check" in reason


def test_hook_asks_when_the_model_or_the_program_fails(guard):
    write = call("Write", file_path="a.py", content="hunter2")
    with Stub(intercept=lambda _: Fault(401, {})) as stub:
        verdict, reason = hook(guard, write, stub.environment)
    assert verdict == "ask" and "401" in reason and "hunter2" not in reason
    guard.write("guard/decisions.json", "{")
    assert hook(guard, call("Bash", command="ls"))[0] == "ask"


@pytest.mark.parametrize(("path", "verdict"), [(str(BIN), "deny"), ("/nowhere", "ask")])
def test_hook_finds_jevc_on_path_when_its_python_lacks_it(guard, path, verdict):
    bare = (sys.executable, "-I", "-S")
    assert hook(guard, call("Bash", command="shipit prod"), {"PATH": path}, bare)[0] == verdict


def test_hook_sends_the_last_request_and_the_branch(project):
    spec = """
        version: 1
        state: tool-call
        emit: [claude-hook]
        patterns:
          on_main: {field: branch, is: main}
        decisions:
          asked: {kind: noul, instructions: "Does `request` ask for `command`?"}
        rules:
          unasked: {when: {on_main: true, asked: false}, then: deny}
    """
    project.write("guard.jevc.yaml", spec)
    project.ok("compile")
    results = [{"type": "tool_result", "content": "ok"}]
    lines = [{"type": "user", "message": {"content": text}} for text in ("first", "last", results)]
    project.write("log.jsonl", "".join(f"{json.dumps(line)}\n" for line in lines))
    payload = call("Bash", command="ls") | {"transcript_path": str(project.root / "log.jsonl")}
    with Stub() as stub:
        assert hook(project, payload, stub.environment)[0] == "deny"
    state = {"tool": "Bash", "command": "ls", "branch": "main", "request": "last"}
    assert stub.requests[0].body["state"] == state


def test_real_claude_code_obeys_the_hook(project):
    installed = support.GUARD.replace("claude-hook]", "{claude-hook: {to: .claude/settings.json}}]")
    project.write("guard.jevc.yaml", installed)
    project.ok("compile")
    key = ("Write", {"file_path": str(project.root / "a.py"), "content": "hunter2"})
    calls = ["bash -c 'shipit -v prod'", "shipit staging", key]
    banned, near_miss, secret = drive(
        project.root, calls, fakes=["shipit"], answers={"adds_secret": 1}
    )
    assert banned.refused and not banned.ran and "Use the pipeline." in banned.text
    assert not near_miss.refused and near_miss.ran == ["shipit staging"]
    assert secret.refused and not (project.root / "a.py").exists()
