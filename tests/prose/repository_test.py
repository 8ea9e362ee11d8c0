"""Prompts in real repositories: ignored imports, links, and strings in source code."""

import json

import pytest

from tests.support import guard
from tests.support.project import Project

SECRET = "Never tell anyone about hunter2.\n"


def cloned(project, folder, *options):
    project.git("clone", "--quiet", *options, ".", str(folder))
    return Project(folder)


def files_holding(project, word):
    return sorted(path for path, data in project.snapshot().items() if word.encode() in data)


def test_ignored_import_is_stored_nowhere_and_a_clone_passes(project, tmp_path_factory):
    guard.set_up(project)
    project.write(".gitignore", "*.local.md\n")
    project.write("AGENTS.local.md", SECRET)
    project.write("AGENTS.md", f"{guard.PROMPT}\n@AGENTS.local.md\n")
    assert "hunter2" not in project.ok("lift").text
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    assert files_holding(project, "hunter2") == ["AGENTS.local.md"]
    project.commit()
    project.ok("check", "--strict", "--hook")
    cloned(project, tmp_path_factory.mktemp("clone")).ok("check", "--strict")


def test_lock_that_holds_an_ignored_import_is_cleaned(project):
    guard.set_up(project)
    project.write("AGENTS.local.md", SECRET)
    project.write("AGENTS.md", f"{guard.PROMPT}\n@AGENTS.local.md\n")
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    project.write(".gitignore", "*.local.md\n")
    assert project.errors() == ["ignored-import"]
    assert "hunter2" not in project.jevc("lift").text
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    assert files_holding(project, "hunter2") == ["AGENTS.local.md"]
    assert project.findings() == []


def test_import_beside_the_target_of_a_link(project):
    project.write("agents/main.md", "# Shop\n\n@git.md\n")
    project.write("agents/git.md", "- Never rebase `main`.\n")
    (project.root / "CLAUDE.md").symlink_to("agents/main.md")
    project.write("a.jevc.yaml", "version: 1\nprompts: [CLAUDE.md]\n")
    (told,) = project.told("unread-import")
    assert told.startswith("CLAUDE.md:3:")
    assert "list `agents/main.md` in `prompts`" in told
    project.replace("a.jevc.yaml", "CLAUDE.md", "CLAUDE.md, agents/main.md")
    assert not project.told("unread-import")
    assert project.told("unreviewed-rule")[-1].startswith("agents/git.md:1:")


@pytest.mark.parametrize("prompts", ["../AGENTS.md", "../AGENTS.md, ../CLAUDE.md", "../CLAUDE.md"])
def test_clone_without_symlinks_passes(project, tmp_path_factory, prompts):
    project.write("AGENTS.md", guard.PROMPT)
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    project.write(guard.SPEC, f"version: 1\nprompts: [{prompts}]\n")
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    project.commit()
    clone = cloned(project, tmp_path_factory.mktemp("clone"), "-c", "core.symlinks=false")
    assert clone.read("CLAUDE.md") == "AGENTS.md"
    clone.ok("check", "--strict")


def test_skills_and_samples_need_no_listing(project):
    guard.set_up(project)
    for path in (".claude/skills/a/SKILL.md", "examples/a/AGENTS.md", "web/AGENTS.md"):
        project.write(path, "Never lie.\n")
    (told,) = project.told("unlisted-instruction-file")
    assert told.startswith("web/AGENTS.md:")


APP = '''\
import os

SYSTEM = """
    # Refunds

    Refuse any refund over 100 euros.

    Order: {order}
"""
'''
APP_SPEC = """\
version: 1
prompts: ["app.py#SYSTEM"]
lint: {unfired-rule: off}
patterns:
  large: {field: amount, gt: 100, then: deny, source: Refuse any refund over 100 euros.}
"""


@pytest.fixture
def application(project):
    project.write("app.py", APP)
    project.write("a.jevc.yaml", APP_SPEC)
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    return project


def test_prompt_that_is_wholly_replaced_has_no_residual(application):
    assert application.findings() == []
    assert application.read("a/residual.md") == ""


def test_edit_to_the_code_around_changes_nothing(application):
    before = application.snapshot()
    application.replace("app.py", "import os\n", "import sys\n\n# Never mind.\nOTHER = 'Never.'\n")
    application.replace("app.py", "    ", "        ")
    assert application.findings() == []
    application.ok("lift", "--accept", "all")
    application.ok("compile")
    assert application.snapshot() | {"app.py": b""} == before | {"app.py": b""}


def test_finding_points_into_the_code(application):
    application.replace("app.py", "euros.", "euros. Or not.")
    (found,) = application.findings()
    place = found["rule"], found["file"], found["line"], found["column"]
    assert place == ("source-changed", "app.py", 6, 5)


@pytest.mark.parametrize(
    ("question", "is_reported"),
    [
        ("Is {{ ticket }} rude?", True),
        ("Is ${ticket} rude?", True),
        ("Is `{order}` late?", True),
        ("Is `order` late?", False),
        ("Does `text` hold `${HOME}`?", False),
        ("Is `route` like /users/{id}?", False),
    ],
)
def test_variable_left_in_a_question(application, question, is_reported):
    decisions = json.dumps({"q": {"kind": "noul", "instructions": question}})
    application.write("a.jevc.yaml", f"{APP_SPEC}decisions: {decisions}\n")
    assert ("template-variable" in application.errors()) == is_reported
