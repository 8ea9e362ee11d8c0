"""`run` and the LangChain middleware, from a compiled spec."""

import asyncio
import json

import pytest

from tests.emit.code import support
from tests.support.machine import program
from tests.support.stub import Stub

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


@pytest.mark.slow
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


ROUTER = """
version: 1
model: jev-1.14.0
emit: [python, sdk]
residual: false
verdicts: [human, billing, other]
on_unknown: {always: human}
decisions:
  is_billing: {kind: noul, instructions: "Is `text` about an invoice?", then: billing}
"""
NODE_ESCALATING = """
import assert from "node:assert";
import { TypeSafeClient } from "@typesafe-ai/sdk";
const { run } = await import("./router/sdk.js");
const client = new TypeSafeClient({ compression: false });
const escalate = (state, result) => `${state.text} ${result.verdict}`;
const outcomes = [];
for (const text of ["0.9", "0.5", "0.1"]) {
  const { verdict, output, escalation } = await run({ text }, null, {}, { client, escalate });
  outcomes.push([verdict, output, escalation]);
}
const misplaced = run({ text: "0.5" }, null, { escalate }, { client });
await assert.rejects(misplaced, /fourth argument/);
console.log(JSON.stringify(outcomes));
"""


def test_only_an_uncertain_result_is_escalated(project, monkeypatch):
    def escalate(state, result):
        return f"{state['text']} {result.verdict}"

    async def aescalate(state, result):
        return escalate(state, result)

    project.write("router.jevc.yaml", ROUTER)
    project.ok("compile")
    wiring = support.imported(project.root / "router/wiring.py")
    states = [{"text": text} for text in ("0.9", "0.5", "0.1")]
    wanted = [["billing", None, None], ["human", None, "0.5 human"], ["other", None, None]]
    with Stub(lambda id, question, state: float(state["text"])) as stub:
        stub.use(monkeypatch)
        for state, row in zip(states, wanted, strict=True):
            blocking = wiring.run(state, pytest.fail, escalate)
            for outcome in (blocking, asyncio.run(wiring.arun(state, escalate=aescalate))):
                verdict, result, output = outcome
                assert [verdict, output, outcome.escalation] == row
                assert result.model == "jev-1.14.0"
        support.tsc(project.root, "router/sdk.ts")
        node = (program("node"), "--input-type=module")
        done = support.run(*node, cwd=project.root, env=stub.environment, stdin=NODE_ESCALATING)
    assert json.loads(done.stdout) == wanted
