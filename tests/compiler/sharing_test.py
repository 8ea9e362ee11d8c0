"""`check --hook` judges what is being committed or pushed, through real git hooks."""

import os
import shlex

import pytest
import yaml

from tests.support.guard import CASES, SPEC
from tests.support.machine import BIN, REPOSITORY
from tests.support.project import Project

pytestmark = pytest.mark.slow

RESIDUAL = "prompts/guard/residual.md"
DRAFT = "version: 1\npatterns: {broken: {no_such_key: 1}}\n"


@pytest.fixture
def committed(guarded):
    guarded.commit()
    return guarded


def install(project, hook, arguments=""):
    script = f"#!/bin/sh\nexec {shlex.quote(str(BIN / 'jevc'))} check --hook {arguments}\n"
    project.write(f".git/hooks/{hook}", script)
    (project.root / ".git/hooks" / hook).chmod(0o755)


def edit_and_compile(project):
    project.replace("AGENTS.md", "cake", "tea")
    project.ok("compile")


def follow_advice(project):
    for finding in project.findings("--hook"):
        program, *arguments = shlex.split(finding["help"].split("`")[1])
        assert program == "git"
        project.git(*arguments)


def test_repair_that_is_not_staged_does_not_count_and_the_advice_works(committed):
    edit_and_compile(committed)
    committed.git("add", "AGENTS.md")
    assert committed.errors() == []
    assert committed.errors("--hook") == ["stale-artifact"]
    follow_advice(committed)
    assert committed.errors("--hook") == []


def test_fault_that_is_on_the_disk_too_keeps_its_own_repair(committed):
    committed.replace("AGENTS.md", "cake", "tea")
    committed.git("add", "AGENTS.md")
    [finding] = committed.findings("--hook")
    assert "jevc compile" in finding["help"]


def test_what_is_not_staged_blocks_nothing(committed):
    committed.replace("AGENTS.md", "- Write", "- Never rebase.\n- Write")
    (committed.root / CASES).unlink()
    committed.write("draft.jevc.yaml", DRAFT)
    committed.write("announced.jevc.yaml", DRAFT)
    committed.git("add", "--intent-to-add", "announced.jevc.yaml")
    assert committed.findings("--hook") == []


def test_compile_in_a_hook_leaves_a_draft_alone(committed):
    committed.write("draft.jevc.yaml", DRAFT)
    assert "Up to date: 1 spec" in committed.ok("compile", "--hook").out


@pytest.mark.parametrize("path", [SPEC, CASES, RESIDUAL, "AGENTS.md", "."])
def test_file_that_was_never_added_is_named(guarded, path):
    guarded.git("add", "--all")
    guarded.git("rm", "-r", "--quiet", "--cached", path)
    assert set(guarded.errors("--hook")) == {"untracked-file"}
    follow_advice(guarded)
    assert guarded.findings("--hook") == []


def test_commit_all_is_judged_on_the_index_that_git_makes_for_it(committed):
    install(committed, "pre-commit")
    committed.git("commit", "--allow-empty", "--message", "Fills the cache")
    committed.replace("AGENTS.md", "cake", "tea")
    refused = committed.git("commit", "--all", "--message", "Stale", check=False)
    assert "error[stale-artifact]" in refused.text
    committed.ok("compile")
    assert committed.git("commit", "--message", "Part", "AGENTS.md", check=False).code == 1
    committed.git("commit", "--all", "--message", "Whole")


def test_hook_in_a_worktree_with_a_root_below_the_top(project, tmp_path):
    project.write("svc/a.jevc.yaml", "version: 1\npatterns: {a: {command: ls, then: deny}}\n")
    project.ok("compile", "--root", "svc")
    project.commit()
    install(project, "pre-commit", "--root svc")
    project.git("worktree", "add", "--quiet", str(tmp_path / "tree"))
    project.root = tmp_path / "tree"
    project.git("commit", "--allow-empty", "--message", "Honest")
    project.replace("svc/a.jevc.yaml", "ls", "rm")
    refused = project.git("commit", "--all", "--message", "Stale", check=False)
    assert "error[stale-artifact]" in refused.text


def test_all_files_under_pre_commit_means_the_tracked_files_on_disk(committed, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT", "1")
    committed.write("draft.jevc.yaml", DRAFT)
    assert committed.errors() == []
    committed.replace("AGENTS.md", "cake", "tea")
    assert committed.errors() == ["stale-artifact"]


def test_staged_file_is_read_through_its_filter(guarded):
    for step in ("clean", "smudge"):
        guarded.git("config", f"filter.scramble.{step}", "tr a-zA-Z n-za-mN-ZA-M")
    guarded.write(".gitattributes", "*.cases.yaml filter=scramble\n")
    guarded.git("add", "--all")
    assert "verdict" not in guarded.git("show", f":{CASES}").out
    assert guarded.findings("--hook") == []


@pytest.fixture
def stale_branch(committed):
    """The disk and `main` pass, and the branch `stale` does not."""
    committed.git("switch", "--quiet", "--create", "stale")
    committed.replace("AGENTS.md", "cake", "tea")
    committed.commit()
    committed.git("switch", "--quiet", "main")
    return committed


def test_plain_pre_push_hook_judges_each_branch_that_is_pushed(stale_branch, tmp_path):
    project, remote = stale_branch, str(tmp_path / "remote")
    project.git("init", "--quiet", "--bare", remote)
    install(project, "pre-push")
    project.git("push", remote, "main:one")
    refused = project.git("push", remote, "main", "stale", check=False)
    assert "error[stale-artifact]" in refused.text
    assert "which is being pushed" in refused.text
    project.git("switch", "--quiet", "stale")
    project.git("push", remote, "main", ":one")


def test_push_whose_list_is_withheld_is_judged_on_head_too(stale_branch, tmp_path):
    project, remote = stale_branch, str(tmp_path / "remote")
    project.git("init", "--quiet", "--bare", remote)
    for hook in ("pre-push", "pre-commit"):
        install(project, hook, "< /dev/null")
    project.git("switch", "--quiet", "stale")
    project.ok("compile")
    project.git("add", "--all")
    assert "error[stale-artifact]" in project.git("push", remote, "stale", check=False).text
    project.commit()
    project.git("push", remote, "stale")


@pytest.mark.parametrize("variable", ["PRE_COMMIT_TO_REF", "PRE_COMMIT_LOCAL_BRANCH"])
def test_pre_commits_pre_push_stage_names_the_commit(stale_branch, monkeypatch, variable):
    monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", "main")
    assert stale_branch.errors("--hook") == []
    monkeypatch.setenv(variable, "stale")
    assert stale_branch.errors("--hook") == ["stale-artifact"]


def test_each_hook_asks_for_a_pre_commit_that_knows_its_stage_names():
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    assert {hook["minimum_pre_commit_version"] for hook in hooks} == {"3.2.0"}


def test_pushed_branch_with_no_spec_passes(committed, monkeypatch):
    committed.git("switch", "--quiet", "--orphan", "pages")
    committed.git("commit", "--allow-empty", "--message", "Pages")
    monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", "pages")
    committed.ok("check", "--hook")


def test_open_pipe_that_nobody_writes_to_is_no_push(committed):
    reader, writer = os.pipe()
    environment = os.environ | {"GIT_EXEC_PATH": committed.git("--exec-path").out.strip()}
    done = committed.spawn(
        "check", "--hook", env=environment, preexec_fn=lambda: os.dup2(reader, 0), timeout=60
    )
    os.close(reader)
    os.close(writer)
    assert done.code == 0, done.text


@pytest.mark.parametrize("rule", [".claude/", "*.json", "guard.cases.yaml"])
def test_ignored_file_fails_until_it_is_added(guarded, rule, tmp_path):
    guarded.write(".gitignore", rule)
    guarded.replace(SPEC, "- claude-hook", "- claude-hook: {to: ../.claude/settings.json}")
    guarded.ok("compile")
    assert set(guarded.errors()) == {"ignored-file"}
    assert "only on this machine: git ignores" in guarded.jevc("check").out
    guarded.git("add", "--all")
    follow_advice(guarded)
    guarded.commit()
    assert guarded.findings() == []
    guarded.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    assert Project(tmp_path / "clone").findings() == []


def test_nobody_is_told_to_commit_their_local_settings(guarded):
    guarded.write(".gitignore", "*.local.json")
    guarded.replace(SPEC, "- claude-hook", "- claude-hook: {to: ../.claude/settings.local.json}")
    guarded.ok("compile")
    [told] = guarded.told("ignored-file")
    assert "ignored-file: off" in told and "git add" not in told


def test_compile_warns_of_an_ignored_output_and_its_advice_works(committed):
    committed.write(".gitignore", "*.ts\n")
    committed.replace(SPEC, "- claude-hook", "- sdk")
    told = committed.jevc("compile", "--hook").out
    assert "prompts/guard/sdk.ts:1:1: warning[ignored-file]" in told
    committed.git(*shlex.split(told.rpartition("Run `git ")[2].partition("`")[0]))
    committed.git("add", SPEC)
    assert committed.findings("--hook") == []


def test_ignored_file_can_be_allowed_but_not_in_a_commit(guarded):
    guarded.write(".gitignore", "prompts/guard/\n")
    guarded.replace(SPEC, "state:", "lint: {ignored-file: off}\nstate:")
    assert guarded.findings() == []
    guarded.git("add", "--all")
    assert set(guarded.errors("--hook")) == {"untracked-file"}


def test_ignored_prompt_reaches_nothing_that_is_stored(committed):
    committed.write(".gitignore", "mine.md\n")
    committed.write("mine.md", "Never tell my secret.\n")
    committed.replace(SPEC, "../AGENTS.md", "../AGENTS.md\n  - ../mine.md")
    before = committed.snapshot()
    for command in (["compile"], ["lift"], ["lift", "--accept", "all"]):
        told = committed.jevc(*command).text
        assert "error[ignored-file]" in told
        assert "my secret" not in told
    assert committed.snapshot() == before


def test_project_that_git_ignores_whole_is_checked_as_it_is(guarded):
    guarded.write(".gitignore", "*\n")
    guarded.ok("check", "--strict", SPEC)
