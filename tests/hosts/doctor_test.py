"""`jevc doctor`."""

import json
import os

import pytest

from tests.hosts.agents import codex_trust
from tests.hosts.dialects import PLACES, install
from tests.support.machine import BIN

pytestmark = pytest.mark.slow

RULES = "patterns: {ship: {command: shipit prod, then: deny}}"
CHANGE = "patterns: {todo: {adds: TODO, then: deny}}"
HOOKS = """
repos:
  - repo: local
    hooks:
      - {id: jevc-enforce, name: a, entry: "true", language: system}
      - {id: jevc-enforce-message, name: b, entry: "true", language: system}
"""


@pytest.fixture(autouse=True)
def home(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.root.parent))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.defpath}")
    for name in list(os.environ):
        if name.startswith(("GEMINI_", "COPILOT_", "CURSOR_")):
            monkeypatch.delenv(name)


def committed(project, *arguments, **options):
    install(project, *arguments, **options).commit()


def gaps(project):
    run = project.jevc("doctor")
    found = [line.removeprefix("  gap   ") for line in run.out.splitlines() if "  gap " in line]
    assert run.code == (1 if found else 0), run.text
    return found


def test_sound_project_has_no_gap_and_is_told_the_limits(project):
    committed(project, RULES)
    told = project.ok("doctor").out
    assert told.count("the hook refuses a probe call") == 5
    assert told.count("started in a subfolder") == 2
    assert "each user must first start `codex` here" in told


def test_agent_that_is_in_use_needs_an_entry_unless_it_runs_anothers(project):
    project.write("GEMINI.md", "Hello.\n")
    project.write(".github/copilot-instructions.md", "Hello.\n")
    committed(project, RULES, ["claude"])
    assert gaps(project) == [
        "the repository uses it, and .gemini/settings.json has no entry for this spec"
    ]
    assert "add `gemini-hook: {to: ../.gemini/settings.json}`" in project.jevc("doctor").out


def test_rules_that_no_hook_carries_are_a_gap(project):
    committed(project, RULES, [])
    assert gaps(project) == ["no agent's hook is installed"]
    assert "add `claude-hook: {to: ../.claude/settings.json}`" in project.jevc("doctor").out


def test_hook_in_a_file_that_the_agent_does_not_read_is_a_gap_unless_it_is_meant(project):
    committed(project, RULES, ["claude"])
    project.replace("prompts/guard.jevc.yaml", "../.claude/", ".claude/")
    project.ok("compile")
    project.commit()
    [gap] = gaps(project)
    assert "and not `prompts/.claude/settings.json`" in gap
    project.replace("prompts/guard.jevc.yaml", "emit:", "lint: {unread-copy: off}\nemit:")
    assert gaps(project) == []


def test_untracked_hook_is_a_gap(project):
    install(project, RULES, ["claude"])
    assert gaps(project) == [
        "git does not track .claude/settings.json, so other clones have no hook"
    ]


def test_changed_entry_is_a_gap_and_is_not_run(project):
    committed(project, RULES, ["claude"])
    project.replace(PLACES["claude"], "python3", "touch ran; python3")
    assert gaps(project) == [".claude/settings.json is not what the spec compiles to"]
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("file", [".claude/settings.local.json", "../.claude/settings.json"])
def test_users_own_switch_is_a_gap(project, file):
    project.write(".gitignore", "*.local.json\n")
    committed(project, RULES, ["claude"])
    project.write(file, '\ufeff{"disableAllHooks": true}')
    [gap] = gaps(project)
    assert gap.endswith(f"{file.removeprefix('../')} switches hooks off")


@pytest.mark.parametrize("options", ["", "if_missing: warn"])
def test_hook_that_cannot_find_jevc_is_a_gap(project, monkeypatch, options):
    committed(project, RULES, ["claude"], options=options)
    project.write("../bin/python3", f'#!/bin/sh\nexec {BIN}/python -I -S "$@"\n')
    (project.root / "../bin/python3").chmod(0o755)
    monkeypatch.setenv("PATH", f"{project.root.parent}/bin{os.pathsep}{os.defpath}")
    monkeypatch.setenv("TMPDIR", str(project.root.parent))
    [gap] = gaps(project)
    assert "pipx install" in gap


def test_codex_must_trust_the_project_and_each_entry_as_it_is(project):
    committed(project, RULES, ["codex"])
    trusted = f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
    hooks = codex_trust(project.root)
    for config, cause in (
        (hooks, "this project is not trusted"),
        (trusted, "hooks is not trusted"),
        (trusted + hooks.replace("sha256:", "sha256:0"), "has changed since it was trusted"),
        (f"{trusted}{hooks}enabled = false\n", "is switched off"),
    ):
        project.write("../.codex/config.toml", config)
        [gap] = gaps(project)
        assert cause in gap
    project.write("../.codex/config.toml", trusted + hooks)
    assert gaps(project) == []


def test_codex_goes_by_the_main_checkout_in_a_linked_worktree(project):
    committed(project, RULES, ["codex"])
    project.git("worktree", "add", "--quiet", "../tree")

    def told_with_trust_in(root):
        trusted = f'[projects."{root}"]\ntrust_level = "trusted"\n'
        project.write("../.codex/config.toml", trusted + codex_trust(root))
        return project.jevc("doctor", cwd="../tree").out

    assert "hooks is not trusted" in told_with_trust_in(project.root.parent / "tree")
    assert "The rules are in force." in told_with_trust_in(project.root)
    (project.root / PLACES["codex"]).unlink()
    assert "which has no entry" in told_with_trust_in(project.root)


def test_copilot_and_gemini_must_trust_the_folder(project):
    committed(project, RULES, ["copilot", "gemini"])
    above, root = str(project.root.parent), str(project.root)
    project.write("../.copilot/config.json", "{}")
    folders = {above: "TRUST_FOLDER", root: "DO_NOT_TRUST"}
    project.write("../.gemini/trustedFolders.json", json.dumps(folders))
    assert gaps(project) == ["this folder is not trusted, and so nothing is checked"] * 2
    config = json.dumps({"trustedFolders": [above]})
    project.write("../.copilot/config.json", f"// Managed by Copilot.\n{config}")
    project.write("../.gemini/trustedFolders.json", json.dumps({f"{root}/a": "TRUST_PARENT"}))
    assert gaps(project) == []


def test_rules_on_commits_need_both_of_gits_hooks(project):
    committed(project, CHANGE, ["claude"])
    assert len(gaps(project)) == 2
    project.write(".pre-commit-config.yaml", HOOKS)
    project.git("-c", "alias.set-up=!pre-commit install", "set-up")
    assert gaps(project) == ["no commit-msg hook runs `jevc enforce`"]
    project.write(".git/hooks/commit-msg", '#!/bin/sh\njevc enforce --message-file "$1"\n')
    assert len(gaps(project)) == 1  # git runs none that is not executable
    (project.root / ".git/hooks/commit-msg").chmod(0o755)
    assert gaps(project) == []


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ("stages: [manual], name: a", ["pre-commit"]),
        ("stages: [commit], name: a", []),
        ("name: [a", ["pre-commit", "commit-msg"]),
    ],
)
def test_hook_that_pre_commit_would_not_run_is_a_gap(project, change, missing):
    committed(project, CHANGE, ["claude"])
    project.write(".pre-commit-config.yaml", HOOKS)
    project.git("-c", "alias.set-up=!pre-commit install -t pre-commit -t commit-msg", "set-up")
    project.replace(".pre-commit-config.yaml", "name: a", change)
    assert gaps(project) == [f"no {stage} hook runs `jevc enforce`" for stage in missing]


@pytest.mark.parametrize("at", ["call", "merge"])
def test_decisions_that_are_asked_here_need_a_key_or_a_server(project, monkeypatch, at):
    rules = f"""
patterns: {{edits: {{changes: [src]}}}}
decisions: {{leak: {{kind: noul, instructions: Is `content` a secret?}}}}
rules: {{no_leak: {{when: {{edits: true, leak: true}}, then: deny, at: [{at}]}}}}
"""
    committed(project, rules, ["claude"])
    assert gaps(project) == []
    monkeypatch.setattr("jevc.client.endpoint.DEFAULT_HOST", "127.0.0.1")  # so it needs a key
    assert ["set TYPESAFE_API_KEY" in gap for gap in gaps(project)] == [True] * (at == "call")
