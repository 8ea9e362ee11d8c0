"""The two promises, against the released commit itself, installed from our own history."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.emit.code import support
from tests.support import guard, measured
from tests.support.machine import BIN, REPOSITORY, missing_program

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("released")]

RELEASED = "18260a1"  # format 1
PUSH = {"tool": "Bash", "command": "git push -f"}
NEW_RULE = "version: 1\nstate: tool-call\npatterns:\n  p: {%s, then: deny}\n"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", RELEASED], cwd=REPOSITORY, capture_output=True)
    if archive.returncode:
        missing_program(f"needs the commit {RELEASED}; run `git fetch --unshallow`")
    subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
    options = ("--quiet", "--no-deps", "--no-build-isolation", "--target", target)
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return target


@pytest.fixture
def released(installed, project):
    """Runs a Python that has the released jevc, in the project."""

    def run(*args, code=0, stdin=None):
        env = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *args]
        done = subprocess.run(
            command, cwd=project.root, env=env, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert run("-c", "import jevc; print(jevc.__file__)").startswith(str(installed))
    return run


def test_a_project_that_the_release_wrote_opens_and_runs(project, released, stub):
    project.write("AGENTS.md", guard.PROMPT)
    released("-m", "jevc", "init", "--claude")
    project.replace(guard.SPEC, "emit:\n", "emit:\n  - python\n")
    released("-m", "jevc", "lift", "--apply", "-", stdin=json.dumps(guard.RESPONSE))
    measured.write(project)
    shutil.rmtree(project.root / "m")
    released("-m", "jevc", "compile")
    released("-m", "jevc", "eval")
    released("-m", "jevc", "check")
    stub.requests.clear()
    project.commit()

    wiring = support.imported(project.root / "prompts/guard/wiring.py")
    assert wiring.run(PUSH, lambda *_: "").verdict == "deny"
    payload = json.dumps({"tool_name": "Bash", "tool_input": PUSH, "cwd": str(project.root)})
    for python in ([sys.executable], [sys.executable, "-I", "-S"]):
        script = "prompts/guard/claude_hook.py"
        done = support.run(*python, script, cwd=project.root, env={"PATH": str(BIN)}, stdin=payload)
        assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"

    assert set(project.errors()) <= {"stale-artifact"}  # generated code may improve
    project.ok("compile")
    project.ok("eval")
    project.ok("check")
    assert stub.requests == []
    changed = project.git("status", "--porcelain").out.split()[1::2]
    assert [path for path in changed if not path.endswith(".py")] == [".claude/settings.json"]


@pytest.mark.parametrize(
    "keys",
    [
        "changes: [a]",
        "command: ls, adds: x",
        "command: ls, advisory: true",
        "command: ls, at: [call]",
        "field: branch, not_regex: x",
    ],
)
def test_the_release_refuses_the_new_keys(project, released, keys):
    project.write("new.jevc.yaml", NEW_RULE % keys)
    project.ok("compile")
    before = project.snapshot()
    assert "unknown-key" in released("-m", "jevc", "compile", code=1)
    assert project.snapshot() == before
    load = "import jevc; jevc.load('new/decisions.json')"
    assert "needs a newer jevc" in released("-c", load, code=1)


def test_the_release_refuses_a_program_whose_fields_it_would_misread(project, released):
    project.write("new.jevc.yaml", NEW_RULE % "field: commit.message, regex: x")
    project.ok("compile")
    assert "newer-format" in released("-m", "jevc", "compile", code=1)
    assert "needs a newer jevc" in released("-c", "import jevc; jevc.load('new')", code=1)
