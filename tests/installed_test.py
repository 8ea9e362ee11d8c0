"""jevc as users install it: from a wheel, from a git URL, and through real pre-commit."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support import guard
from tests.support.machine import BIN, REPOSITORY, program

# They share what takes long to install.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("installed")]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A git repository of the working tree, so that edits not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("origin")
    shutil.copytree(REPOSITORY / "jevc", folder / "jevc")
    for name in (
        "pyproject.toml",
        "README.md",
        "LICENSE",
        "BUILD",
        ".gitignore",
        ".pre-commit-hooks.yaml",
    ):
        shutil.copy(REPOSITORY / name, folder)
    env = {"PATH": os.environ["PATH"]}
    who = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (("init",), ("add", "--all"), (*who, "commit", "--message", "All")):
        run("git", *arguments, cwd=folder, env=env)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_whole_loop_outside_the_checkout(origin, project, tmp_path, source):
    wanted = f"git+{origin.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, origin)
        [wanted] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", wanted)
    assert list((tmp_path / "venv").rglob("jevc/py.typed"))

    def jevc(*arguments, **options):
        return run(tmp_path / "venv/bin/jevc", *arguments, cwd=project.root, **options)

    project.write("AGENTS.md", guard.PROMPT)
    jevc("init")
    assert "! - Never force push." in jevc("lift")
    jevc("lift", "--apply", "-", input=json.dumps(guard.RESPONSE))
    jevc("compile")
    assert "3 cases pass" in jevc("check", "--strict")
    assert project.findings() == []


@pytest.fixture(scope="module")
def hook_home(tmp_path_factory):
    return tmp_path_factory.mktemp("pre-commit")


@pytest.fixture
def hooked(guarded, origin, hook_home, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(hook_home))
    fixers = [
        {"id": name, "name": name, "entry": program(name), "language": "system", "types": ["text"]}
        for name in ("end-of-file-fixer", "trailing-whitespace-fixer")
    ]
    hooks = [{"id": "jevc-compile"}, {"id": "jevc-check"}]
    revision = run("git", "rev-parse", "HEAD", cwd=origin).strip()
    repos = [
        {"repo": "local", "hooks": fixers},
        {"repo": str(origin), "rev": revision, "hooks": hooks},
    ]
    guarded.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": repos}))
    run(BIN / "pre-commit", "install", cwd=guarded.root)
    guarded.commit()
    return guarded


def refused(project, stage=("add", "--update")):
    project.git(*stage)
    done = project.git("commit", "--message", "Try", check=False)
    assert done.code == 1, done.text
    return done.text


def test_stale_edit_is_blocked_once_and_repaired(hooked):
    hooked.replace("AGENTS.md", "cake", "tea")
    assert "git add prompts/guard/residual.md" in refused(hooked)
    hooked.commit()


def test_new_ban_is_blocked_until_it_is_lifted(hooked):
    hooked.replace("AGENTS.md", "- Write", "- Never rebase main.\n- Write")
    for _ in range(2):
        assert "AGENTS.md:8:3: error[unreviewed-rule]" in refused(hooked)
    guard.apply(hooked, guard.ban("rebase", "git rebase", "Never rebase main."))
    refused(hooked)
    hooked.commit()


@pytest.mark.parametrize("path", ["AGENTS.md", "prompts/guard/reducer.py"])
def test_commit_that_only_deletes_is_blocked(hooked, path):
    assert path in refused(hooked, ("rm", path))


def test_artifact_that_was_never_added_is_blocked(hooked):
    hooked.replace(guard.SPEC, "- claude-hook", "- claude-hook\n  - python")
    hooked.ok("compile")
    assert "prompts/guard/wiring.py:1:1: error[untracked-file]" in refused(hooked)


def test_repair_that_is_not_staged_does_not_count(hooked):
    hooked.replace("AGENTS.md", "cake", "tea")
    hooked.git("add", "AGENTS.md")
    hooked.ok("compile")
    refused(hooked, ("status",))


def test_untracked_draft_blocks_nothing(hooked):
    hooked.write("draft.jevc.yaml", "version: 1\npatterns: {broken: {no_such_key: 1}}\n")
    hooked.git("commit", "--allow-empty", "--message", "Unrelated")


def test_push_is_judged_on_the_commit_and_not_on_the_disk(hooked, tmp_path):
    remote = str(tmp_path / "remote")
    hooked.git("init", "--quiet", "--bare", remote)
    hooked.git("remote", "add", "origin", remote)
    run(BIN / "pre-commit", "install", "--hook-type", "pre-push", cwd=hooked.root)
    hooked.git("push", "origin", "main")
    run(BIN / "pre-commit", "uninstall", cwd=hooked.root)
    hooked.git("switch", "--quiet", "--create", "stale")
    hooked.replace("AGENTS.md", "cake", "tea")
    hooked.commit()
    hooked.git("switch", "--quiet", "main")
    assert "error[stale-artifact]" in hooked.git("push", "origin", "stale", check=False).text


def test_fixers_start_no_loop(hooked):
    targets = (
        "- claude: {to: ../.claude/settings.json}",
        "- bouncer",
        "- toolgate",
        "- sdk",
        "- python",
    )
    hooked.replace(guard.SPEC, "- claude-hook", "\n  ".join(("- claude-hook", *targets)))
    hooked.replace("AGENTS.md", "coffee\n", "coffee  \n")
    hooked.write("AGENTS.md", hooked.read("AGENTS.md") + "\n```\nmake \n```\n\n\n")
    hooked.ok("compile")
    refused(hooked, ("add", "--all"))  # the fixers tidy the prompt
    hooked.commit()
    run(BIN / "pre-commit", "run", "--all-files", cwd=hooked.root)


def test_new_enum_member_is_stale(hooked):
    shutil.copytree(REPOSITORY / "examples/tickets", hooked.root / "tickets")
    hooked.write(".gitignore", "__pycache__\n")
    hooked.commit()
    hooked.replace("tickets/ticket.py", "    OTHER =", '    LEGAL = "legal"\n    OTHER =')
    run(sys.executable, "write_schema.py", cwd=hooked.root / "tickets")
    assert "wrote tickets/triage/decisions.json" in refused(hooked)


def test_migrated_prompt_is_gated_on_its_string_and_its_rows(hooked):
    shutil.copytree(REPOSITORY / "examples/migration", hooked.root / "app")
    hooked.write(".gitignore", "__pycache__\n")
    hooked.commit()
    hooked.write("app/app.py", hooked.read("app/app.py") + "\nRETRIES = 3\n")
    hooked.commit()

    hooked.replace("app/app.py", "go to billing", "go to sales")
    assert "app/app.py:12:7: error[" in refused(hooked)
    hooked.git("reset", "--hard")

    hooked.replace("app/tickets.csv", ",billing", ",technical")
    assert "error[broken-bar]" in refused(hooked)
