"""Real commits through real pre-commit, with the hooks as the manifest declares them."""

import os
import subprocess

import pytest
import yaml

from tests.support.machine import BIN, REPOSITORY
from tests.support.project import Project
from tests.support.ruled import APPROVED, BARE, CLEAN, ONE_TEST, stage

pytestmark = pytest.mark.slow


@pytest.fixture
def hooked(ruled, monkeypatch, tmp_path):
    manifest = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    hooks = [hook | {"language": "system"} for hook in manifest if "enforce" in hook["id"]]
    config = {
        "default_install_hook_types": ["pre-commit", "commit-msg"],
        "repos": [{"repo": "local", "hooks": hooks}],
    }
    ruled.write(".pre-commit-config.yaml", yaml.safe_dump(config))
    ruled.commit()
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    subprocess.run(["pre-commit", "install"], cwd=ruled.root, check=True, capture_output=True)
    return ruled


def refused(project, *args, message="Try"):
    run = project.git("commit", "--message", message, *args, check=False)
    assert run.code == 1, run.text
    return run.text


def test_commit_all_and_a_partly_staged_file(hooked):
    hooked.write("src/app.py", BARE)
    assert "src/app.py:3:1: error[bare_except]" in refused(hooked, "--all")
    stage(hooked, "src/app.py", CLEAN + "fine()\n")
    hooked.write("src/app.py", BARE + "fine()\n")
    hooked.git("commit", "--message", "The staged part")
    hooked.git("add", "src/app.py")
    hooked.write("src/app.py", CLEAN)
    assert "error[bare_except]" in refused(hooked)


def test_a_first_commit(hooked):
    hooked.git("update-ref", "-d", "HEAD")
    stage(hooked, "src/app.py", BARE)
    assert "error[bare_except]" in refused(hooked)
    stage(hooked, "src/app.py", CLEAN)
    hooked.commit("First")


def test_a_rename(hooked):
    stage(hooked, "src/app.py", BARE)
    hooked.git("commit", "--no-verify", "--message", "Old code")
    hooked.git("mv", "src/app.py", "src/main.py")
    hooked.commit("Rename")
    (hooked.root / "vendor").mkdir()
    hooked.git("mv", "src/main.py", "vendor/main.py")
    assert "error[vendored]" in refused(hooked)


def test_a_merge_with_a_conflict(hooked):
    hooked.git("switch", "--create", "side")
    stage(hooked, "src/app.py", BARE)
    stage(hooked, "vendor/theirs.txt", "text")
    hooked.git("commit", "--no-verify", "--message", "Theirs")
    hooked.git("switch", "main")
    stage(hooked, "src/app.py", CLEAN.replace("OSError", "KeyError"))
    hooked.git("commit", "--no-verify", "--message", "Ours")
    assert hooked.git("merge", "side", check=False).code == 1
    stage(hooked, "src/app.py", BARE + BARE)
    assert "error[bare_except]" in refused(hooked)
    stage(hooked, "src/app.py", BARE)
    hooked.git("commit", "--no-edit")


def test_a_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-b", "other", str(tmp_path / "other"))
    other = Project(tmp_path / "other")
    other.write("src/app.py", BARE)
    assert "src/app.py:3:1: error[bare_except]" in refused(other, "--all")
    other.write("src/app.py", CLEAN + "fine()\n")
    other.git("commit", "--all", "--message", "Fine")


def test_an_approval_and_a_message(hooked):
    stage(hooked, "tests/app_test.py", ONE_TEST)
    assert "Jevc-Approved: lost_test: REASON" in refused(hooked)
    # With no editor, git keeps a line that starts with `#`.
    credited = f"{APPROVED}# Co-authored-by: Claude\n"
    assert "error[credits_agent]" in refused(hooked, message=credited)
    hooked.commit(APPROVED)
