import json

import pytest

from tests.support import ruled
from tests.support.project import Project
from tests.support.ruled import BARE, CLEAN, SPEC, stage


@pytest.fixture
def history(project):
    """Four first-parent commits, the last of which merges two."""
    ruled.set_up(project)
    stage(project, "src/app.py", BARE)
    stage(project, "src/more.py", "except:\n")
    project.commit("Catch all\n\nCo-authored-by: Claude")
    project.git("commit", "--allow-empty", "--message", "Nothing")
    project.git("switch", "--quiet", "--create", "side")
    stage(project, "src/new.py", CLEAN + "except:\n")
    project.commit()
    stage(project, "src/new.py", CLEAN)
    stage(project, "vendor/a.txt", "text")
    project.commit()
    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--no-ff", "--no-edit", "side")
    return project


def counts(project, *args):
    [spec] = json.loads(project.ok("backtest", "--format", "json", *args).out)["specs"]
    return spec["judged"], {id: rule["fired"] for id, rule in spec["rules"].items()}


def test_each_first_parent_commit_counts_once(history):
    before = history.snapshot()
    fired = {"bare_except": 1, "vendored": 1, "lost_test": 0, "credits_agent": 1, "untested": 2}
    assert counts(history) == (4, fired)
    in_the_merge = dict.fromkeys(fired, 0) | {"vendored": 1, "untested": 1}
    assert counts(history, "--commits", "1") == (1, in_the_merge)
    assert history.snapshot() == before


def test_the_text_has_shares_examples_and_the_rules_left_out(history):
    lines = history.ok("backtest").out.splitlines()
    id = history.git("rev-parse", "HEAD~2").out[:7]
    assert lines[0] == f"{SPEC}: would have stopped 2 of 4 commits"
    start = lines.index("  bare_except (deny): fired on 1 (25.0%)")
    assert lines[start + 1 : start + 3] == [f"    {id}: Catch all", "      src/app.py:3: except:"]
    assert "  untested (advisory): fired on 2 (50.0%)" in lines
    assert lines[-1] == "  not judged (it needs the pull request): `small_title`"


def test_a_shallow_clones_oldest_commit_is_not_taken_for_all_new(history, tmp_path):
    project = Project(tmp_path / "clone")
    project.git("pull", "--quiet", "--depth=2", history.root.as_uri(), "main")
    judged, fired = counts(project)
    assert (judged, fired["bare_except"], fired["vendored"]) == (1, 0, 1)


def test_rules_that_a_commit_cannot_show_are_listed(project):
    spec = """
        version: 1
        state: tool-call
        patterns:
          push: {command: git push, then: deny}
          any_file: {changes: ["**"]}
          each_commit: {creates: ["*.yaml"], at: [commit], then: deny}
        decisions:
          leaks: {kind: noul, instructions: Does `content` hold a key?}
        rules:
          no_keys: {when: {any_file: true, leaks: true}, then: deny}
    """
    project.write("guard.jevc.yaml", spec)
    project.write("app.py", "KEY = 1")
    assert counts(project)[0] == 0
    project.commit()
    [tested] = json.loads(project.ok("backtest", "--format", "json").out)["specs"]
    assert list(tested["not_judged"]) == ["push", "no_keys"]
    assert tested["rules"]["each_commit"]["fired"] == 1
