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
from jevc.hosts.tools import argument_state
from tests.emit.code import support
from tests.hosts import dialects
from tests.support.machine import BIN, REPOSITORY
from tests.support.stub import Stub

SAMPLES = {1: REPOSITORY / "tests/format_v1", 2: REPOSITORY / "tests/format_v2"}
NAMES = (
    "AnswerError ApiError DecisionResult JevcError Program ProgramError Result StateError "
    "aevaluate evaluate load"
)
HOOKS = "jevc-compile jevc-check jevc-enforce jevc-enforce-message"
TARGET_NAMES = (
    "json python sdk ai-sdk langchain claude-hook bouncer toolgate claude "
    "codex-hook copilot-hook gemini-hook cursor-hook"
)
MACROS = (
    "jevc_program(name, spec, srcs = [], out = None, strict = False, ",
    "jevc_update(name, programs, ",
)
FLAGS = {
    "init": "--claude --root --with",
    "lift": "--apply --with --accept --root",
    "compile": "--emit --residual --lift -o --output --hook --no-cache --root",
    "check": "--strict --format --live --model --fixtures --coverage-xml --hook --no-cache --root",
    "eval": "--refresh --format --html -j --jobs --root --model --max-error",
    "diff": "--fail-on --format --root",
    "explain": "--command --state --rules --root",
    "emit-policy": "--for -o --output --root",
    "enforce": "--message-file --since --pull-request --offline --format --root",
    "backtest": "--commits --sessions --format --root",
    "doctor": "--root",
}
FORMATS = {
    "check": "text json github sarif junit",
    "eval": "text json",
    "diff": "text json markdown",
    "enforce": "text json github sarif junit",
    "backtest": "text json",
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
    released = "verdict rules reason escalate decisions matches value advisories model usage"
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
    for sample in SAMPLES.values():
        assert adjustable >= set((sample / "adjustable-findings.txt").read_text().split())


def test_what_the_generated_langchain_middleware_imports():
    assert argument_state("Bash", {"command": "git push -f"}) == PUSH


@pytest.fixture
def sample(project):
    shutil.copytree(SAMPLES[1], project.root, dirs_exist_ok=True)
    return project


@pytest.fixture
def second_sample(project):
    shutil.copytree(SAMPLES[2], project.root, dirs_exist_ok=True)
    return project


@pytest.mark.parametrize(("version", "passing"), [(1, "4 cases pass"), (2, "10 cases pass")])
def test_stored_project_passes_with_its_lock_and_recording_as_they_are(project, version, passing):
    shutil.copytree(SAMPLES[version], project.root, dirs_exist_ok=True)
    inputs = {path: data for path, data in project.snapshot().items() if "/" not in path}
    assert set(project.errors()) <= {"stale-artifact"}  # generated code may improve
    project.ok("compile")
    assert passing in project.ok("check").out
    assert inputs.items() <= project.snapshot().items()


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


@pytest.mark.parametrize("host", dialects.HOSTS)
@pytest.mark.slow
def test_stored_hook_entries_of_format_2_still_run(second_sample, host):
    def verdict(call):
        payload = dialects.payload_of(host, call, second_sample.root)
        return dialects.spawned(second_sample, host, payload)[0]

    assert verdict("in-container git push -f") == "deny"
    assert verdict(dialects.Call("Write", "src/a.py", after="print(1)\n")) == "deny"
    assert verdict(dialects.Call("Write", "src/a.py", after="a = 1\n")) == "allow"


def test_stored_program_of_format_2_still_judges_a_commit(second_sample):
    second_sample.commit()
    second_sample.write("src/a.py", "print(1)\n")
    second_sample.git("add", "src")
    run = second_sample.jevc("enforce", "--format", "json")
    (finding,) = json.loads(run.out)["diagnostics"]
    assert run.code == 1
    assert (finding["rule"], finding["file"], finding["verdict"]) == ("prints", "src/a.py", "deny")


def test_stored_wiring_of_format_2_still_escalates(second_sample, monkeypatch):
    wiring = support.imported(second_sample.root / "triage/wiring.py")
    spread = {"billing": 0.5, "technical": 0.25, "other": 0.25}
    unsure = {"type": "choice", "choice": "billing", "probabilities": spread, "confidence": 0.25}
    with Stub({"queue": unsure}) as stub:
        stub.use(monkeypatch)
        outcome = wiring.run("Hello?", escalate=lambda state, _: state)
    assert (outcome.verdict, outcome.escalation) == ("human", "Hello?")
    assert outcome.result.to_dict()["model"] == "made-up-1.0.0"
    assert "JSON" not in wiring.residual()


def test_stored_recording_of_format_2_still_compares_its_models(second_sample):
    run = second_sample.ok("eval", "triage.jevc.yaml", "--model", "made-up-2.0.0")
    assert "made-up-2.0.0, against the pin" in run.out
