"""`emit` entries: what is refused, what `only` picks, and the hook's entry in the settings."""

import json

import pytest

SETTINGS = ".claude/settings.json"
HOOK = "claude-hook: {to: ../.claude/settings.json}"
LINE = 'python3 "$CLAUDE_PROJECT_DIR"/prompts/guard/claude_hook.py || exit 2'
OURS = {"matcher": "*", "hooks": [{"type": "command", "command": LINE, "timeout": 30}]}
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit.sh"}]}


def write_spec(project, *emit, name="guard"):
    project.write(
        f"prompts/{name}.jevc.yaml",
        f"""
        version: 1
        state: tool-call
        emit: [{", ".join(f"{{{it}}}" if ": " in it else it for it in emit)}]
        patterns:
          ship: {{command: shipit prod, then: deny}}
          wipe: {{command: rm}}
        rules:
          ask_first: {{when: {{wipe: true}}, then: ask}}
        """,
    )


def settings(project):
    return json.loads(project.read(SETTINGS))


@pytest.mark.parametrize(
    ("emit", "told"),
    [
        (["claude-hok"], "did you mean `claude-hook`?"),
        (["jev-guard"], "`jev-guard` has no policy file"),
        (["python", "python"], "already emitted"),
        (["python: {only: [shipp]}"], "did you mean `ship`?"),
        (["python: {only: [wipe]}"], "name a rule that uses it: `ask_first`"),
        (["python: {only: []}"], "only"),
        (["python: {only: null}"], "only"),
        (["python: {to: x.py}"], "`python` has no host"),
        (["claude-hook: {to: ../.claude}"], "names no .json file"),
        (["claude-hook: {to: guard/decisions.json}"], "in the output folder"),
        (["claude-hook: {to: ../../settings.json}"], "outside the project's root"),
    ],
)
def test_senseless_entry_writes_nothing(project, emit, told):
    write_spec(project, *emit)
    before = project.snapshot()
    run = project.jevc("compile")
    assert run.code == 1 and told in run.text
    assert project.snapshot() == before


def test_only_drops_the_evidence_of_other_rules(project):
    write_spec(project, "claude-hook: {only: [ship]}")
    project.ok("compile")
    assert "wipe" not in project.read("prompts/guard/claude_hook.py")
    told = project.ok("check").out
    assert "enforces 1 rule once you install" in told and "leaves out `ask_first`" in told
    assert "only where you call `jevc.evaluate`: `ask_first`" in told


def test_hook_comes_and_goes_without_disturbing_the_rest(project):
    theirs = {"model": "opus", "hooks": {"PreToolUse": [THEIRS], "Stop": []}, "env": {"É": "1"}}
    project.write(SETTINGS, json.dumps(theirs, indent=4, ensure_ascii=False) + "\n")
    original = project.read(SETTINGS)
    write_spec(project, HOOK)
    project.ok("compile")
    assert settings(project) == theirs | {"hooks": {"PreToolUse": [THEIRS, OURS], "Stop": []}}
    assert f"enforces 2 rules through {SETTINGS}" in project.ok("check").out
    write_spec(project)
    project.ok("compile")
    assert project.read(SETTINGS) == original


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"*"', '"Edit"'),
        ("exit 2", "true"),
        ("python3", "true # python3"),
        ("python3", "echo python3"),
        ('"timeout": 30', '"timeout": 1'),
        ('"timeout": 30', '"timeout": 30, "async": true'),
    ],
)
def test_weakened_entry_fails_check_and_is_repaired(project, old, new):
    write_spec(project, HOOK)
    project.ok("compile")
    project.replace(SETTINGS, old, new)
    assert project.errors() == ["stale-artifact"]
    project.ok("compile")
    assert settings(project) == {"hooks": {"PreToolUse": [OURS]}}


@pytest.mark.parametrize("interpreter", ["uv run --frozen python", "/opt/venv/bin/python3.12"])
def test_interpreter_and_layout_are_the_users(project, interpreter):
    write_spec(project, HOOK)
    project.ok("compile")
    project.write(SETTINGS, json.dumps(settings(project)).replace("python3", interpreter))
    assert "Up to date" in project.ok("compile").out


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ('{"model": "opus",}', "bad-syntax"),
        ("[]", "broken-emit"),
        ('{"hooks": {"PreToolUse": {}}}', "broken-emit"),
        ('{"hooks": {"PreToolUse": [{"hooks": [1]}]}}', "broken-emit"),
        ('{"disableAllHooks": true}', "broken-emit"),
    ],
)
def test_settings_that_will_not_do_are_left_alone(project, text, rule):
    project.write(SETTINGS, text)
    write_spec(project, HOOK)
    assert project.jevc("compile").code == 1
    assert project.errors() == [rule] and project.read(SETTINGS) == text


def test_nested_project_names_the_script_from_its_own_folder(project):
    write_spec(project, "claude-hook: {to: .claude/settings.json}", name="my guard")
    project.ok("compile")
    assert "/'my guard/claude_hook.py' ||" in project.read(f"prompts/{SETTINGS}")
    project.ok("check")
