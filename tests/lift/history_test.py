"""New rules are tried on the project's commits."""

import re
import shutil
import subprocess
import tempfile

import pytest

from tests.support.agent import agent
from tests.support.guard import SPEC, apply

pytestmark = pytest.mark.slow

STATEMENT = "Never change `src` without a test."


def untested(**keys):
    pattern = {"changes": ["src"], "without_changes": ["tests"], "then": "deny", **keys}
    return {"patterns": {"untested": pattern | {"source": STATEMENT}}}


def with_history(project, commits, breaking):
    """The last `breaking` of the commits change `src` alone."""
    stream = ""
    for number in range(commits):
        folder = "src" if number >= commits - breaking else "docs"
        stream += "commit refs/heads/main\ncommitter t <t@example.invalid> 0 +0000\n"
        stream += f"data <<END\nWork for @ann {number}\nEND\n"
        stream += f"M 644 inline {folder}/a.py\ndata <<END\n{number}\nEND\n"
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=project.root)
    project.write("AGENTS.md", STATEMENT)
    project.ok("init")


def test_apply_prints_the_share_of_each_new_rule_and_writes_it(project):
    with_history(project, 20, 5)
    assert re.search(r"untested .* 5 \(25\.0%\)", apply(project, untested()).out)
    assert "untested" in project.read(SPEC)
    assert "25.0%" not in apply(project, untested(reason="Add one.")).out


def test_noisy_rule_goes_back_to_the_agent_with_examples(project, tmp_path):
    with_history(project, 40, 3)
    project.ok("lift", "--with", agent(tmp_path, untested(), untested(advisory=True)))
    feedback = (tmp_path / "request1").read_text()
    assert "would have stopped 3 of the last 40 commits" in feedback
    assert "Work for \\u0040ann 39: src/a.py" in feedback
    assert "advisory: true" in project.read(SPEC)


@pytest.mark.parametrize(("commits", "breaking"), [(40, 2), (3, 1), (0, 0)])
def test_rare_firing_is_no_reason_to_send_a_rule_back(project, tmp_path, commits, breaking):
    with_history(project, commits, breaking)
    project.ok("lift", "--with", agent(tmp_path, untested()))
    assert not (tmp_path / "request1").exists()


def test_user_can_apply_a_noisy_rule_that_the_agent_insists_on(project, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with_history(project, 4, 2)
    run = project.jevc("lift", "--with", agent(tmp_path, untested()))
    assert run.code == 1 and "untested" not in project.read(SPEC)
    project.ok("lift", "--apply", re.search(r"\S+jevc-\w+\.json", run.out)[0])
    assert "untested" in project.read(SPEC)


def test_project_outside_git_can_be_lifted(project):
    with_history(project, 0, 0)
    shutil.rmtree(project.root / ".git")
    assert apply(project, untested()).code == 0
