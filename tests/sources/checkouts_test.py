"""Each kind of checkout shows the same files: links, submodules, sparse cones."""

import pytest

from tests.support.guard import SPEC
from tests.support.project import Project

pytestmark = pytest.mark.slow

RULES = "../.claude/rules/**/*.md"
BAN = "Never run terraform destroy.\n"
FILES_ALLOWED = ("-c", "protocol.file.allow=always")


def clone(project, *options):
    folder = project.root.with_name("clone")
    project.git(*FILES_ALLOWED, "clone", "--quiet", *options, ".", str(folder))
    copy = Project.__new__(Project)
    copy.root = folder
    return copy


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


def unreviewed(project, *arguments):
    findings = project.findings(*arguments)
    return [finding["file"] for finding in findings if finding["rule"] == "unreviewed-rule"]


def settle(project):
    project.ok("lift", "--accept", "all")
    project.ok("compile")
    project.commit()


@pytest.fixture
def globbed(guarded):
    guarded.write(".claude/rules/style.md", "Prefer tabs.\n")
    guarded.replace(SPEC, "../AGENTS.md", f'../AGENTS.md\n  - "{RULES}"')
    settle(guarded)
    return guarded


@pytest.fixture
def with_submodule(globbed, tmp_path):
    shared = Project(tmp_path / "shared")
    shared.write("deep/a.md", BAN)
    shared.commit()
    globbed.git(*FILES_ALLOWED, "submodule", "add", str(shared.root), ".claude/rules/org")
    return globbed


@pytest.mark.parametrize("arguments", [[], ["--hook"]])
def test_glob_enters_a_linked_folder_once(globbed, arguments):
    globbed.write("shared/a.md", BAN)
    link(globbed, ".claude/rules/shared", "../../shared")
    link(globbed, ".claude/rules/twice", "shared")
    link(globbed, "shared/loop", "../.claude/rules")
    globbed.git("add", "--all")
    assert unreviewed(globbed, *arguments) == [".claude/rules/shared/a.md"]


def test_advice_for_an_edit_behind_a_link_works(globbed):
    globbed.write("shared/a.md", "We like tea.\n")
    link(globbed, ".claude/rules/shared", "../../shared")
    settle(globbed)
    globbed.write("shared/a.md", "We like cake.\n")
    globbed.ok("compile")
    globbed.git("add", "prompts")
    [finding] = globbed.findings("--hook")
    assert "`git add .claude/rules/shared shared/a.md`" in finding["help"]


def test_tracked_link_to_an_ignored_prompt_fails(globbed):
    globbed.write(".gitignore", "mine.md\n")
    globbed.write("mine.md", "We like tea.\n")
    link(globbed, ".claude/rules/alias.md", "../../mine.md")
    assert globbed.errors() == ["ignored-file"]


def test_glob_that_starts_in_a_linked_folder(globbed):
    globbed.git("mv", ".claude/rules", "rules")
    link(globbed, ".claude/rules", "../rules")
    assert globbed.findings() == []


def test_link_out_of_the_root_is_reported_until_it_is_excluded(globbed, tmp_path):
    (tmp_path / "outside").mkdir()
    link(globbed, ".claude/rules/mine", tmp_path / "outside")
    link(globbed, "elsewhere", tmp_path / "outside")
    [told] = globbed.told("unread-folder")
    assert "`.claude/rules/mine` leads out" in told
    globbed.replace(SPEC, f'"{RULES}"', f'"{RULES}"\n  - "!../.claude/rules/mine"')
    assert globbed.findings() == []


@pytest.mark.parametrize("arguments", [[], ["--hook"]])
def test_glob_enters_a_submodule(with_submodule, arguments):
    assert unreviewed(with_submodule, *arguments) == [".claude/rules/org/deep/a.md"]


def test_submodule_counts_at_the_commit_that_is_staged(with_submodule):
    settle(with_submodule)
    with_submodule.write(".claude/rules/org/b.md", "Never rebase.\n")
    assert unreviewed(with_submodule) == [".claude/rules/org/b.md"]
    assert with_submodule.findings("--hook") == []
    assert clone(with_submodule, "--recurse-submodules").findings() == []


def test_advice_for_an_edit_in_a_submodule_names_the_submodule(with_submodule):
    settle(with_submodule)
    with_submodule.write(".claude/rules/org/deep/a.md", f"{BAN}\nWe like tea.\n")
    with_submodule.ok("compile")
    with_submodule.git("add", "prompts")
    [finding] = with_submodule.findings("--hook")
    assert "`git add .claude/rules/org`" in finding["help"]
    assert "first commit the edit in its submodule" in finding["help"]


def test_submodule_that_is_not_checked_out_is_named(with_submodule):
    settle(with_submodule)
    [told] = clone(with_submodule).told("unread-folder")
    assert "git submodule update --init" in told


@pytest.mark.parametrize("cone", ["prompts", "other", ".claude"])
def test_sparse_checkout_passes_and_writes_nothing(globbed, cone):
    globbed.git("sparse-checkout", "set", cone)
    before = globbed.snapshot()
    assert globbed.findings() == []
    assert globbed.findings("--hook") == []
    assert "Up to date" in globbed.ok("compile").out
    assert globbed.snapshot() == before


def test_edit_in_a_sparse_checkout_makes_an_artifact_outside_it_stale(globbed):
    globbed.git("sparse-checkout", "set", "other")
    globbed.replace("AGENTS.md", "cake", "tea")
    assert globbed.errors() == ["stale-artifact"]
    assert "git add --sparse prompts/guard/residual.md" in globbed.jevc("compile", "--hook").out
    globbed.git("add", "--sparse", "AGENTS.md", "prompts/guard/residual.md")
    assert globbed.findings("--hook") == []


def test_clone_that_makes_no_links_gives_the_same_artifacts(globbed):
    globbed.write("shared/a.md", "Be kind.\n")
    link(globbed, ".claude/rules/shared", "../../shared")
    link(globbed, "CLAUDE.md", "AGENTS.md")
    globbed.replace(SPEC, "../AGENTS.md", "../AGENTS.md\n  - ../CLAUDE.md")
    settle(globbed)
    copy = clone(globbed, "--config", "core.symlinks=false")
    assert copy.read("CLAUDE.md") == "AGENTS.md"
    assert copy.findings() == []
    assert copy.findings("--hook") == []
    assert "Up to date" in copy.ok("compile").out


def test_file_that_replaces_a_link_is_read_as_a_file(guarded):
    link(guarded, "CLAUDE.md", "AGENTS.md")
    guarded.replace(SPEC, "../AGENTS.md", "../AGENTS.md\n  - ../CLAUDE.md")
    settle(guarded)
    (guarded.root / "CLAUDE.md").unlink()
    guarded.write("CLAUDE.md", BAN)
    assert unreviewed(guarded) == ["CLAUDE.md"]
