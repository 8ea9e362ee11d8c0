"""A commit that passes `check --hook` passes `check` in a fresh clone."""

import random
import shutil

import pytest

from tests.support import guard
from tests.support.guard import SPEC

IGNORE_RULES = (".claude/", "*.json", "*.local.md", "docs/", "shared/", "*.lock", "CLAUDE.md")
NEW_FILES = (
    "notes.local.md",
    "docs/extra.md",
    "docs/deep/more.md",
    "shared/b.md",
    ".claude/rules/new.md",
)
LINKS = {
    "CLAUDE.md": "AGENTS.md",
    "docs/linked": "../shared",
    "docs/alias.md": "../shared/a.md",
    "docs/private.md": "../notes.local.md",
}
CONES = ("prompts", "docs", "shared", ".claude")


def ignore(rng, project):
    file = rng.choice([".gitignore", ".git/info/exclude"])
    project.write(file, "\n".join(rng.sample(IGNORE_RULES, 2)))


def hide_from_jevc(rng, project):
    project.write(".jevcignore", rng.choice(["docs/deep/", "shared/", "docs/linked/"]))


def add_file(rng, project):
    project.write(rng.choice(NEW_FILES), f"We like the number {rng.random()}.\n")


def add_link(rng, project):
    path, target = rng.choice(sorted(LINKS.items()))
    file = project.root / path
    file.parent.mkdir(exist_ok=True)
    file.unlink(missing_ok=True)
    file.symlink_to(target)


def edit_prompt(rng, project):
    project.write("AGENTS.md", project.read("AGENTS.md") + f"\nIt opened in {rng.random()}.\n")


def add_draft(rng, project):
    project.write("draft.jevc.yaml", "version: 1\npatterns: {a: {command: ls, then: deny}}\n")


def stop_tracking(rng, project):
    path = rng.choice(project.git("ls-files").out.splitlines())
    project.git("rm", "--quiet", "--cached", "--force", "--sparse", path)


def narrow(rng, project):
    project.git("sparse-checkout", "set", *rng.sample(CONES, 2), check=False)


CHANGES = (
    *(ignore, hide_from_jevc, add_file, add_file, add_link, add_link),
    *(edit_prompt, add_draft, stop_tracking, narrow),
)


def stage(rng, project):
    """Everything, or some of it; now and then the ignored files too."""
    options = ["--sparse", *rng.choice([[], [], ["--force"]])]
    if rng.random() < 0.5:
        project.git("add", "--all", *options)
        return
    for path in project.git("ls-files", "--modified", "--others").out.splitlines():
        if rng.random() < 0.7:
            project.git("add", *options, path, check=False)


def set_up(project):
    guard.set_up(project)
    project.write("docs/style.md", "Prefer tabs.\n")
    project.write("shared/a.md", "Be kind.\n")
    project.replace("AGENTS.md", "and cake.", "and cake. See @notes.local.md too.")
    project.replace(SPEC, "../AGENTS.md", '../AGENTS.md\n  - "../{docs,.claude}/**/*.md"')
    project.replace(SPEC, "- claude-hook", "- claude-hook: {to: ../.claude/settings.json}")
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    project.commit()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_hook_and_fresh_clone_agree(project, seed):
    """And the other way round: the hook refuses no commit whose clone would pass."""
    set_up(project)
    rng, clone, statuses = random.Random(seed), project.root.with_name("clone"), set()
    for step in range(10):
        for change in rng.sample(CHANGES, 2):
            change(rng, project)
        if rng.random() < 0.8:
            project.jevc("lift", "--accept", "all")
            project.jevc("compile")
        stage(rng, project)
        in_hook = project.jevc("check", "--hook")
        project.git("commit", "--quiet", "--allow-empty", "--message", f"Step {step}")
        symlinks = f"core.symlinks={rng.choice(['true', 'false'])}"
        project.git("clone", "--quiet", "--config", symlinks, ".", str(clone))
        in_clone = project.jevc("check", cwd=clone)
        assert (in_hook.code == 0) == (in_clone.code == 0), in_hook.text + in_clone.text
        statuses.add(in_hook.code)
        shutil.rmtree(clone)
    assert {0, 1} <= statuses
