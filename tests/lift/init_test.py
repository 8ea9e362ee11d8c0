"""`init`, alone and with an agent."""

import json
import shlex
import subprocess
import sys

import pytest
import yaml

from jevc.emit.registry import hook_targets
from tests.support.agent import agent
from tests.support.guard import PROMPT, RESPONSE, SPEC
from tests.support.machine import REPOSITORY


def spec_of(project, path=SPEC):
    return yaml.safe_load(project.read(path))


def test_init_finds_instruction_files_and_overwrites_nothing(project):
    assert project.jevc("init").code == 2
    for path in ("web/CLAUDE.md", "AGENTS.md", ".cursor/rules/a b.mdc", "README.md"):
        project.write(path, f"About {path}.\n")
    assert "jevc-check" in project.ok("init", "--claude").out
    prompts = ["../AGENTS.md", "../web/CLAUDE.md", "./../.cursor/rules/a b.mdc"]
    assert spec_of(project)["prompts"] == prompts
    project.ok("compile")
    assert "claude_hook.py" in project.read(".claude/settings.json")
    assert project.jevc("init").code == 2


def test_skills_and_samples_are_excluded_in_the_spec(project):
    for path in ("AGENTS.md", ".claude/skills/a/SKILL.md", "b/SKILL.md", "examples/c/AGENTS.md"):
        project.write(path, f"About {path}.\n")
    assert "2 skills" in project.ok("init").out
    prompts = {"../AGENTS.md", "!../**/SKILL.md", "!../examples/c/AGENTS.md"}
    assert set(spec_of(project)["prompts"]) == prompts
    assert "residual" not in spec_of(project)
    project.ok("compile")
    assert project.findings() == []


def test_several_instruction_files_get_no_residual(project):
    project.write("AGENTS.md", "About the shop.\n")
    project.write("web/AGENTS.md", "About the site.\n")
    project.ok("init")
    project.ok("compile")
    assert "residual: false  # " in project.read(SPEC)
    assert "prompts/guard/residual.md" not in project.snapshot()


def test_init_with_an_agent_does_all_of_the_set_up(project, tmp_path):
    project.write("AGENTS.md", PROMPT)
    project.write(".codex/config.toml", "")
    project.commit()
    out = project.ok("init", "--claude", "--with", agent(tmp_path, RESPONSE)).out
    assert "codex_hook.py" in project.read(".codex/hooks.json")
    assert "claude_hook.py" in project.read(".claude/settings.json")
    assert not (project.root / ".gemini").exists()
    assert project.findings() == []
    after_compile = out.rpartition("wrote ")[2]
    assert "force_push" in after_compile  # the backtest
    assert "jevc-enforce-message" in after_compile
    assert "jevc enforce --since" in out.splitlines()[-1]


def test_with_no_agent_found_the_lines_to_write_are_shown(project, tmp_path):
    project.write("AGENTS.md", PROMPT)
    out = project.ok("init", "--with", agent(tmp_path, RESPONSE)).out
    assert "- claude-hook: {to: ../.claude/settings.json}" in out
    assert "jevc_program" not in out
    project.write("MODULE.bazel", "")
    assert "jevc_program" in project.ok("init", "--with", "false").out


def test_host_that_does_the_lift_is_in_use(project, tmp_path):
    project.write("AGENTS.md", PROMPT)
    (tmp_path / "gemini").write_text(agent(tmp_path, RESPONSE))
    project.ok("init", "--with", f"sh {shlex.quote(str(tmp_path))}/gemini")
    assert spec_of(project)["emit"] == [{"gemini-hook": {"to": "../.gemini/settings.json"}}]


@pytest.mark.parametrize("failing", ["agent", "compile"])
def test_command_that_a_failure_names_resumes(project, tmp_path, failing):
    project.write("AGENTS.md", PROMPT)
    command = agent(tmp_path, RESPONSE)
    broken = {"agent": tmp_path / "agent.sh", "compile": project.root / ".claude/settings.json"}
    project.write(".claude/settings.json", "{}")
    sound = broken[failing].read_text()
    broken[failing].write_text("exit 3")
    run = project.jevc("init", "--with", command)
    assert run.code != 0
    broken[failing].write_text(sound)
    [named] = [line for line in run.err.splitlines() if "To go on" in line]
    project.ok(*shlex.split(named.partition("run: jevc ")[2]))
    assert project.findings() == []
    assert "force_push" in spec_of(project)["patterns"]


def test_host_that_an_older_spec_leaves_unguarded_is_named(guarded):
    guarded.write(".codex/config.toml", "")
    out = guarded.ok("init", "--with", "exit 3").out
    assert "add `codex-hook: {to: ../.codex/hooks.json}`" in out


def test_each_prompt_of_an_application_gets_a_spec_of_its_name(project):
    project.write("app/checks.py", 'SYSTEM_PROMPT = "Sort it."\nSPAM_PROMPT = "Is it spam?"\n')
    project.write("judges/spam.json", json.dumps({"prompt": "Is it junk?"}))
    project.write("prompts/tone/prompt.txt", "Is it rude?")
    names = {
        "app/checks.py#SYSTEM_PROMPT": "checks",
        "app/checks.py#SPAM_PROMPT": "spam",
        "judges/spam.json#/prompt": "judges_spam",
        "prompts/tone/prompt.txt": "tone_prompt",
    }
    for address, name in names.items():
        assert f"jevc lift prompts/{name}.jevc.yaml" in project.ok("init", address).out
        assert project.jevc("init", address).code == 2
    assert spec_of(project, "prompts/spam.jevc.yaml")["prompts"] == ["../app/checks.py#SPAM_PROMPT"]
    project.ok("compile")


@pytest.mark.parametrize(
    ("module", "out"),
    [("prompts/triage.py", "prompts/triage_prompt"), ("prompts.py", "decisions/prompt")],
)
def test_no_module_hides_the_output_folder(project, module, out):
    project.write(module, 'PROMPT = "Sort it."\n')
    project.ok("init", f"{module}#PROMPT")
    project.ok("compile")
    importing = [sys.executable, "-c", f"import {out.replace('/', '.')}.reducer"]
    assert subprocess.run(importing, cwd=project.root).returncode == 0


@pytest.mark.parametrize("address", ["checks.py", "checks.py#SPAM"])
def test_source_without_the_right_name_gets_the_candidates(project, address):
    project.write("checks.py", 'SPAM_PROMPT = "Say whether the message is spam, and why."\n')
    run = project.jevc("init", address)
    assert run.code == 1 and "SPAM_PROMPT" in run.err
    assert list(project.snapshot()) == ["checks.py"]


def test_guide_has_the_command_of_each_host():
    guide = (REPOSITORY / "docs/guides/lift.md").read_text()
    for host in hook_targets():
        assert f"| {host.title} | `{host.lift_command}` |" in guide
