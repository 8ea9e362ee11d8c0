"""The manual runs.

A block with a `title` is written as that file. Each `$` line of a `console` block is run, in one
repository for each page; it exits 0 unless it says otherwise, and prints the lines under it.
It prints nothing else, except where the page has `...`.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
from subprocess import PIPE, STDOUT

import pytest

from jevc.cli.main import COMMANDS
from tests.support.machine import BIN, REPOSITORY

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "skills/jevc/SKILL.md",
    *sorted(REPOSITORY.glob("docs/**/*.md")),
]
BUNDLED = ("fixtures", "examples/migration")  # copied for a page whose commands name them
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)


def pages(holding=""):
    found = [page for page in PAGES if holding in page.read_text()]
    return pytest.mark.parametrize("page", found, ids=[page.name for page in found])


@pytest.mark.slow
@pages("```console")
def test_commands_print_what_is_shown(project, page):
    text = page.read_text()
    for folder in BUNDLED:
        if re.search(rf"^\$ .* {folder}", text, re.M):
            shutil.copytree(REPOSITORY / folder, project.root / folder)
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for language, title, body in BLOCK.findall(text):
        if title:
            project.write(title, body.encode())
        for step in re.split(r"^\$ ", body, flags=re.M)[1:] if language == "console" else ():
            line, *shown = step.splitlines()
            done = subprocess.run(
                line, shell=True, cwd=project.root, env=env, stdout=PIPE, stderr=STDOUT, text=True
            )
            assert done.returncode == line.endswith("# exits 1"), done.stdout
            assert re.fullmatch(as_regex(shown), squeezed(done.stdout)), f"{line}\n{done.stdout}"


def squeezed(text):
    return "".join(text.split())


def as_regex(lines):
    return "".join(".*" if line.strip() == "..." else re.escape(squeezed(line)) for line in lines)


@pages("jevc ")
def test_every_flag_that_is_named_exists(project, page):
    for name, rest in re.findall(
        rf"\bjevc ({'|'.join(COMMANDS)}) ([^`\n#|>&;}}]*)", page.read_text()
    ):
        unquoted = re.sub(r"'[^']*'?|\"[^\"]*\"?", "", rest)
        for flag in (word for word in shlex.split(unquoted) if re.match(r"--?[a-z]", word)):
            assert re.search(rf"\s{flag.rstrip('.,')}\b", project.ok(name, "--help").out), flag


@pages("](")
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https:)([^)#\s]*)(?:#([^)]+))?\)", BLOCK.sub("", page.read_text())
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            words = [re.sub(r"[^\w -]", "", heading) for heading in headings]
            assert anchor in [heading.lower().replace(" ", "-") for heading in words]


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(REPOSITORY / "docs/generate.py"))["pages"]().items():
        assert (REPOSITORY / "docs" / path).read_text() == text, "run `python docs/generate.py`"


def test_this_repository_passes_its_own_gate(project):
    project.ok("check", "--strict", "--root", ".", cwd=REPOSITORY)
    project.ok("check", "--strict", "--root", ".", cwd=REPOSITORY / "examples/bazel")


@pytest.mark.slow
def test_the_demo_shows_a_commit_being_refused(tmp_path):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        ["sh", REPOSITORY / "examples/demo.sh"], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "web/cart.ts:1:12: error[uses_any]" in done.stderr


RECIPE = re.compile(r"^> (.+?)\n.*?^```yaml\n(.*?)^---\n(.*?)^```$", re.M | re.S)
RECIPES = RECIPE.findall((REPOSITORY / "docs/recipes.md").read_text())


@pytest.mark.parametrize(("sentence", "entries", "cases"), RECIPES, ids=range(len(RECIPES)))
def test_each_recipe_passes(project, sentence, entries, cases):
    head = "version: 1\nprompts: [AGENTS.md]\nstate: tool-call\ncases: [cases.yaml]\n"
    project.write("AGENTS.md", f"{sentence}\n")
    project.write("guard.jevc.yaml", head + entries)
    project.write("cases.yaml", cases)
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    expected = ["unmeasured-decision"] if "decisions:" in entries else []
    assert [finding["rule"] for finding in project.findings()] == expected
