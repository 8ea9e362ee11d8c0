"""Generated code under the type checkers, linters and formatters that its users run."""

import sys

import pytest

from jevc.emit.registry import TARGETS
from jevc.files.naming import REDUCER
from jevc.program.model import Pattern, Program
from tests.emit.code import support
from tests.emit.code.trials import PROGRAMS
from tests.schema.support import BOOLEAN, STRING, having, mapped
from tests.support.machine import REPOSITORY, program

SAMPLES = ("awkward", "kinds", "random1", "random3", "schema0", "patterns", "empty", "changes31")
PYTHON_FILES = [REDUCER, *(t.file_name for t in TARGETS.values() if t.file_name.endswith(".py"))]

# Each line after a directive must be a compile error, or tsc reports the directive.
CALLER = """
import { evaluate, reduce, type Verdict } from "./kinds/TARGET.js";
import { evaluate as withPatterns } from "./patterns/TARGET.js";
import { run as routed } from "./routed/TARGET.js";

const { answers, verdict } = await evaluate("text", {});
export const isRisky: boolean = answers.c?.choice === "risky";
export const worst: number | undefined = answers.s?.probabilities["2"];
export const told: Verdict = verdict;
// @ts-expect-error
export const noSuchOption = answers.c?.choice === "risk";
// @ts-expect-error
export const noSuchLevel = answers.s?.probabilities["3"];
// @ts-expect-error
export const noSuchQuestion = answers.x;
// @ts-expect-error
export const noSuchVerdict = verdict === "block";
// @ts-expect-error
reduce({ n: { type: "noul", noul: "0.5" } }, {});
// @ts-expect-error
await withPatterns("text", {});
// @ts-expect-error
await withPatterns("text");

const { value, escalation } = await routed({ plan: "free" }, null, {}, { escalate: () => 1 });
export const counted: number | null = escalation;
export const team: "billing" | 7 | null = value.team;
export const stars: 1 | 2 | 3 = value.stars;
export const isFull: boolean = value.action.kind === "refund" && value.action.full;
// @ts-expect-error
value.action.full;
// @ts-expect-error
value.tags.includes("bugs");
// @ts-expect-error
value.summary;
"""
# mypy reports a line with an `ignore` that it does not need.
PYTHON_CALLER = """
from typing import Literal, assert_type

from routed import wiring

outcome = wiring.run("text", escalate=lambda state, result: state.upper())
assert_type(wiring.run("text", lambda *_: 1).output, int | None)
assert_type(outcome.value["team"], Literal["billing", 7] | None)
assert_type(outcome.value["stars"], Literal[1, 2, 3])
assert_type(outcome.value["tags"], list[Literal["bug", "idea"]])
action = outcome.value["action"]
if action["kind"] == "refund":
    assert_type(action["full"], bool)
outcome.value["summary"]  # type: ignore[typeddict-item]
"""
TICKET = mapped(
    having(
        team={"enum": ["billing", 7, None]},
        stars={"type": "integer", "minimum": 1, "maximum": 3},
        tags={"items": {"enum": ["bug", "idea"]}},
        action={
            "oneOf": [
                having(kind={"const": "refund"}, full=BOOLEAN),
                having(kind={"const": "none"}),
            ]
        },
        summary=STRING,
    )
)
ROUTED = Program(
    "routed",
    patterns={"free": Pattern("free", field="plan", comparisons=(("is", "free"),))},
    decisions=TICKET.decisions,
    decoder=TICKET.decoder,
)


@pytest.fixture
def folder(tmp_path):
    for name in SAMPLES:
        support.write_artifacts(tmp_path / name, PROGRAMS[name])
        alone = tmp_path / f"{name}_alone"
        support.write_artifacts(alone, PROGRAMS[name], standalone_residual='Say """hi""" */\n`x`\n')
    support.write_artifacts(tmp_path / "routed", ROUTED)
    return tmp_path


@pytest.mark.parametrize("target", ["sdk", "ai-sdk"])
@pytest.mark.slow
def test_wrong_option_or_level_is_a_compile_error(folder, target):
    (folder / "caller.ts").write_text(CALLER.replace("TARGET", target))
    support.tsc(folder, "caller.ts", *(f"{name}_alone/{target}.ts" for name in SAMPLES))


@pytest.mark.slow
def test_python_passes_mypy_strict_and_ruff(folder):
    files = [str(file) for name in PYTHON_FILES for file in folder.glob(f"*/{name}")]
    assert len(files) > 3 * len(SAMPLES)
    paths = {"PYTHONPATH": support.python_tools(), "MYPYPATH": str(REPOSITORY)}
    mypy = [sys.executable, "-m", "mypy", "--strict", "--explicit-package-bases"]
    (folder / "caller.py").write_text(PYTHON_CALLER)
    support.run(*mypy, "--follow-imports=silent", "caller.py", *files, cwd=folder, env=paths)
    support.run(program("ruff"), "check", "--select", "B,E4,E7,E9,F,I,SIM,UP", *files, cwd=folder)


@pytest.mark.slow
def test_formatters_leave_the_code_alone(folder):
    tools = {"PYTHONPATH": support.python_tools()}
    support.run(program("ruff"), "format", "--check", "--exclude", "*.md", cwd=folder)
    for formatter in ("black", "isort"):
        support.run(sys.executable, "-m", formatter, "--check", ".", cwd=folder, env=tools)
    support.run(support.node_tool("prettier"), "--check", "**/*.ts", cwd=folder)
