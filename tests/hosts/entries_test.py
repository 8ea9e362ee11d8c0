"""jevc's entries in the hosts' files."""

import itertools
import json
import os

import pytest

from tests.hosts.dialects import HOSTS, PLACES, entry, install

RULES = "patterns: {ship: {command: shipit prod, then: deny}}"
STEP = """
patterns:
  tests: {command: make test}
  untested: {command: git commit, missing_step: {step: tests}, then: deny}
"""
COMPANION = "patterns: {bare: {changes: [src], without_changes: [tests], then: ask}}"
SETTINGS = PLACES["claude"]
AUDIT = {"type": "command", "command": "audit.sh"}
each_host = pytest.mark.parametrize("host", HOSTS)


def events(project, host):
    return json.loads(project.read(PLACES[host]))["hooks"]


def change_entry(project, host, keys):
    settings = json.loads(project.read(PLACES[host]))
    item = next(iter(settings["hooks"].values()))[-1]
    item.get("hooks", [item])[0].update(keys)
    project.write(PLACES[host], json.dumps(settings))


@each_host
def test_entries_come_and_go_without_disturbing_the_rest(project, host):
    install(project, RULES, [host])
    [(event, [ours])] = events(project, host).items()
    other = {"matcher": "Bash", "hooks": [AUDIT]} if "hooks" in ours else AUDIT
    theirs = {"version": 1, "hooks": {event: [other], "Other": []}, "env": {"É": "1"}}
    original = json.dumps(theirs, indent=4, ensure_ascii=False) + "\n"
    project.write(PLACES[host], original)
    project.ok("compile")
    assert events(project, host) == {event: [other, ours], "Other": []}
    assert f"enforces 1 rule through {PLACES[host]}" in project.jevc("check").out
    install(project, RULES, [])
    assert project.read(PLACES[host]) == original


def test_later_entries_are_there_only_while_the_program_needs_them(project):
    install(project, RULES)
    first = {host: entry(project, host) for host in HOSTS}
    for rules, wanted in ((STEP, "PostToolUse"), (COMPANION, "Stop")):
        install(project, rules)
        assert list(events(project, "codex")) == ["PreToolUse", wanted]
        for host in HOSTS:
            assert len(events(project, host)) == 2
            assert entry(project, host) == first[host]  # Codex's users need not trust it anew
            assert "exit" not in str(entry(project, host, 1))  # it would send the agent back


@pytest.mark.parametrize(
    ("host", "old", "new"),
    [
        ("claude", '"*"', '"Edit"'),
        ("claude", "; exit", "; true"),
        ("claude", "python3", "true # python3"),
        ("claude", "python3", "echo python3"),
        ("claude", '"timeout": 30', '"timeout": 1'),
        ("claude", '"timeout": 30', '"timeout": 30, "async": true'),
        ("claude", '"timeout": 30', '"timeout": 30, "if": "Bash(ls)"'),
        ("codex", '"*"', '"Bash"'),
        ("copilot", '"timeoutSec": 30', '"timeoutSec": 30, "matcher": "bash"'),
        ("copilot", '"version": 1,', ""),
        ("gemini", "30000", "30"),
        ("cursor", '"failClosed": true', '"failClosed": false'),
    ],
)
def test_weakened_entry_fails_check_and_is_repaired(project, host, old, new):
    install(project, RULES, [host])
    sound = json.loads(project.read(PLACES[host]))
    project.replace(PLACES[host], old, new)
    assert project.errors() == ["stale-artifact"]
    project.ok("compile")
    assert json.loads(project.read(PLACES[host])) == sound


@pytest.mark.parametrize("interpreter", ["uv run --frozen python", "/opt/venv/bin/python3.12"])
def test_interpreter_and_layout_are_the_users(project, interpreter):
    install(project, RULES, ["claude"])
    settings = json.dumps(json.loads(project.read(SETTINGS)))
    project.write(SETTINGS, settings.replace("python3", interpreter))
    assert "Up to date" in project.ok("compile").out
    install(project, STEP, ["claude"])
    assert entry(project, "claude", 1)["command"].startswith(interpreter)


@pytest.mark.parametrize(
    "earlier",
    [
        {"command": 'uv run python "$CLAUDE_PROJECT_DIR"/prompts/guard/claude_hook.py || exit 2'},
        {
            "command": "uv run python",
            "args": ["${CLAUDE_PROJECT_DIR}/prompts/guard/claude_hook.py"],
        },
    ],
)
def test_other_form_of_the_entry_is_replaced_and_keeps_the_users_keys(project, earlier):
    install(project, RULES, ["claude"])
    sound = entry(project, "claude")
    change_entry(project, "claude", earlier | {"statusMessage": "Checking", "shell": "powershell"})
    project.ok("compile")
    command = sound["command"].replace("python3", "uv run python")
    kept = {"command": command, "statusMessage": "Checking", "shell": "powershell"}
    assert events(project, "claude")["PreToolUse"] == [{"matcher": "*", "hooks": [sound | kept]}]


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
    install(project, RULES, ["claude"])
    project.write(SETTINGS, text)
    assert project.jevc("compile").code == 1
    assert project.errors() == [rule]
    assert project.read(SETTINGS) == text


@pytest.mark.parametrize(
    ("host", "file", "text"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("codex", ".codex/config.toml", "[features]\ncodex_hooks = false\n"),
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'),
        (
            "copilot",
            ".github/copilot/settings.json",
            '{/* slow */ "url": "a://b", "disableAllHooks": true} // for now',
        ),
    ],
)
def test_shared_file_that_switches_hooks_off_is_an_error(project, host, file, text):
    install(project, RULES, [host])
    project.write(file, text)
    project.write(".gitignore", file)
    assert project.errors() == []
    project.git("add", "--force", file)
    [told] = project.told("broken-emit")
    assert told.startswith(file)
    assert "switches hooks off" in told


@pytest.mark.parametrize("config", [{"enabled": False}, {"disabled": ["jevc"]}])
def test_gemini_settings_that_switch_the_hook_off_are_an_error(project, config):
    install(project, RULES, ["gemini"])
    project.write(PLACES["gemini"], json.dumps({"hooksConfig": config}))
    assert project.errors() == ["broken-emit"]


def test_moved_spec_leaves_no_dead_entry_in_any_host(project):
    install(project, STEP)
    project.commit()
    project.git("mv", "prompts", "policy")
    project.ok("compile")
    for host in HOSTS:
        assert "prompts/" not in project.read(PLACES[host])
        assert [len(items) for items in events(project, host).values()] == [1, 1]


def test_file_that_held_only_our_hooks_goes_with_them(project):
    install(project, STEP)
    install(project, STEP, [])
    left = {path: data for path, data in project.snapshot().items() if path in PLACES.values()}
    assert left == {PLACES["claude"]: b"{}\n", PLACES["gemini"]: b"{}\n"}


def test_kill_in_compile_leaves_no_permission_behind(project, monkeypatch):
    def compile_with(command, replacements=None):
        emit = f"emit: [claude: {{to: {SETTINGS}}}]"
        patterns = f"patterns: {{ship: {{command: {command}, then: deny}}}}"
        project.write("guard.jevc.yaml", f"version: 1\nstate: tool-call\n{emit}\n{patterns}\n")
        left = itertools.repeat(os.replace) if replacements is None else [os.replace] * replacements
        steps = iter(left)

        def replace(*paths):
            next(steps, interrupt)(*paths)

        with monkeypatch.context() as patched:
            patched.setattr(os, "replace", replace)
            project.jevc("compile", "--no-cache")

    def interrupt(*_):
        raise KeyboardInterrupt

    compile_with("first")
    sound = project.snapshot()
    for replacements in range(5):
        for next_command in ("first", "second"):
            compile_with("second", replacements)
            compile_with(next_command)
            compile_with("first")
            assert project.snapshot() == sound, (replacements, next_command)
