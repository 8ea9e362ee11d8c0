"""What a release promises. Add to these; never change or remove what they hold."""

import dataclasses
import inspect
import json
import re
import shutil
import sys

import pytest
import yaml

import jevc
from jevc.cli.main import cli
from jevc.compiler.known_checks import all_checks
from jevc.emit.registry import TARGETS
from tests.emit.code import support
from tests.support.machine import BIN, REPOSITORY

SAMPLE = REPOSITORY / "tests/format_v1"
NAMES = (
    "AnswerError ApiError DecisionResult JevcError Program ProgramError Result StateError "
    "aevaluate evaluate load"
)
HOOKS = "jevc-compile jevc-check"
TARGET_NAMES = "json python sdk ai-sdk langchain claude-hook bouncer toolgate claude"
MACROS = (
    "jevc_program(name, spec, srcs = [], out = None, strict = False, ",
    "jevc_update(name, programs, ",
)
FLAGS = {
    "init": "--claude --root",
    "lift": "--apply --with --accept --root",
    "compile": "--emit --residual --lift -o --output --hook --no-cache --root",
    "check": "--strict --format --live --model --fixtures --coverage-xml --hook --no-cache --root",
    "eval": "--refresh --format --html -j --jobs --root",
    "diff": "--fail-on --format --root",
    "explain": "--command --state --rules --root",
    "emit-policy": "--for -o --output --root",
}
FORMATS = {
    "check": "text json github sarif junit",
    "eval": "text json",
    "diff": "text json markdown",
}
PUSH = {"tool": "Bash", "command": "git push -f"}


def starts_with(items, released):
    return list(items)[: len(released.split())] == released.split()


def field_names(kind):
    return [field.name for field in dataclasses.fields(kind)]


def test_python_api():
    errors = (jevc.ProgramError, jevc.StateError, jevc.ApiError, jevc.AnswerError)
    assert all(issubclass(error, jevc.JevcError) for error in errors)
    assert set(jevc.__all__) >= set(NAMES.split())
    assert all(getattr(jevc, name) for name in jevc.__all__)
    assert starts_with(inspect.signature(jevc.load).parameters, "path")
    for function in (jevc.evaluate, jevc.aevaluate):
        assert starts_with(inspect.signature(function).parameters, "program state answers client")
    released = "verdict rules reason escalate decisions matches value"
    assert starts_with(field_names(jevc.Result), released)
    assert starts_with(field_names(jevc.DecisionResult), "answer fired uncertain")


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    options = {}
    for parameter in cli.get_command(None, name).params:
        options.update(dict.fromkeys(parameter.opts, parameter))
    assert set(options) >= set(FLAGS[name].split())
    if name in FORMATS:
        assert set(options["--format"].type.choices) >= set(FORMATS[name].split())


def test_hooks_targets_rules_and_findings():
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert {hook["id"] for hook in hooks} >= set(HOOKS.split())
    assert set(TARGETS) >= set(TARGET_NAMES.split())
    macros = re.findall(r"^def (.*):", (REPOSITORY / "rules/defs.bzl").read_text(), re.M)
    for released in MACROS:  # a new argument may come before `**kwargs`
        assert any(macro.startswith(released) for macro in macros)
    # A spec's `lint` and `ignore` hold these names.
    adjustable = {name for name, check in all_checks().items() if check.adjustable}
    assert adjustable >= set((SAMPLE / "adjustable-findings.txt").read_text().split())


@pytest.fixture
def sample(project):
    shutil.copytree(SAMPLE, project.root, dirs_exist_ok=True)
    return project


def test_stored_project_passes_with_its_lock_and_recording_as_they_are(sample):
    inputs = {path: data for path, data in sample.snapshot().items() if "/" not in path}
    assert set(sample.errors()) <= {"stale-artifact"}  # generated code may improve
    sample.ok("compile")
    assert "4 cases pass" in sample.ok("check").out
    assert inputs.items() <= sample.snapshot().items()


def test_stored_artifacts_still_run(sample):
    for path in ("guard/decisions.json", "guard.jevc.yaml"):
        assert jevc.evaluate(jevc.load(sample.root / path), PUSH).rules == ("force_push",)
    assert (
        support.imported(sample.root / "guard/wiring.py").run(PUSH, lambda *_: 0).verdict == "deny"
    )
    payload = json.dumps({"tool_name": "Bash", "tool_input": PUSH, "cwd": str(sample.root)})
    for python in ([sys.executable], [sys.executable, "-I", "-S"]):
        env = {"PATH": str(BIN)}
        done = support.run(*python, "guard/claude_hook.py", cwd=sample.root, env=env, stdin=payload)
        assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
    answers = {
        "team": {"choice": "none", "confidence": 1},
        "stars": {"score": 2, "confidence": 1},
        "tags.bug": {"noul": 0.9},
        "tags.idea": {"noul": 0.1},
    }
    result = jevc.evaluate(jevc.load(sample.root / "ticket"), "Hello.", answers=answers)
    assert result.value == {"team": None, "stars": 3, "tags": ["bug"]} and result.verdict == "ask"
