"""Past a limit jevc refuses clearly, within 1.5 GB and a minute of CPU. A hook asks."""

import json
import resource
import sys

import pytest

from jevc import limits
from tests.emit.code import support
from tests.support.machine import REPOSITORY

HEAD = "version: 1\n"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1500 * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def aliases(leaf):
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    return f"{HEAD}a0: &a0 {leaf}\n{''.join(levels)}"


def doubling_refs():
    levels = {
        f"d{n}": {"properties": {side: {"$ref": f"#/$defs/d{n + 1}"} for side in "ab"}}
        for n in range(30)
    }
    return json.dumps({"$ref": "#/$defs/d0", "$defs": levels | {"d30": {"type": "boolean"}}})


PROMPT, SCHEMA = f"{HEAD}prompts: [0.md]", f"{HEAD}schema: s.json"
CASES = {
    "file size": lambda: {"a.jevc.yaml": PROMPT, "0.md": "x" * (limits.FILE_BYTES + 1)},
    "yaml nesting": lambda: {"a.jevc.yaml": f"{HEAD}a: {'[' * 100_000}"},
    "json nesting": lambda: {"a.jevc.yaml": SCHEMA, "s.json": "[" * 100_000 + "]" * 100_000},
    "markdown nesting": lambda: {"a.jevc.yaml": PROMPT, "0.md": "> " * 5000 + "Never."},
    "values": lambda: {"a.jevc.yaml": f"{HEAD}a: [{'0,' * limits.DOCUMENT_NODES}]"},
    "aliases": lambda: {"a.jevc.yaml": aliases("x")},
    "aliased text": lambda: {"a.jevc.yaml": aliases("x" * 10**6)},
    "imports": lambda: {"a.jevc.yaml": PROMPT} | {f"{n}.md": f"@{n + 1}.md" for n in range(30)},
    "refs": lambda: {"a.jevc.yaml": SCHEMA, "s.json": doubling_refs()},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_input_past_a_limit_is_refused(project, name):
    for path, text in CASES[name]().items():
        project.write(path, text.encode())
    run = project.spawn("check", preexec_fn=capped)
    assert run.code == 1 and "error[over-limit]" in run.out and len(run.text) < 5000, run.text[:999]


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "echo " + "x" * limits.SHELL_LINE_CHARACTERS,
        "$(" * 5000 + ")" * 5000,
        "echo " + "a" * 60 + "!",
    ],
    ids=["long", "deep", "slow-regex"],
)
def test_hook_asks_on_a_line_past_a_limit(project, line):
    spec = "state: tool-call\nemit: [claude-hook]\npatterns: {p: {regex: '(a|aa)+$', then: deny}}"
    project.write("a.jevc.yaml", HEAD + spec)
    project.ok("compile")
    payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": line}, "cwd": "."})
    done = support.run(sys.executable, "a/claude_hook.py", cwd=project.root, stdin=payload)
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert (
        output["permissionDecision"] == "ask"
        and "Cannot tell" in output["permissionDecisionReason"]
    )


def test_every_limit_is_in_the_manual():
    page = (REPOSITORY / "docs/reference/limits.md").read_text()
    for value in (limit for name, limit in vars(limits).items() if name.isupper()):
        spellings = (
            f"{value:,}",
            f"{value / 2**20:g} MiB",
            f"{value / 2**10:g} KiB",
            f"{value:g} s",
        )
        assert any(f"| {spelling}" in page for spelling in spellings), value
