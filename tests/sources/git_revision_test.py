import os

import pytest

from jevc.errors import JevcError
from jevc.findings.model import InvalidInput
from jevc.sources.disk import Disk
from jevc.sources.git_revision import Revision

LINKS = {
    "CLAUDE.md": "docs/AGENTS.md",
    "linked": "docs/deep",
    "docs/deep/up.md": "../AGENTS.md",
    "through.md": "linked/../AGENTS.md",
    "loop": "loop",
    "dangling": "nowhere",
}


def read(project, path, ref="HEAD", **options):
    revision = Revision(str(project.root), ref)
    return revision.read(path, **options)


@pytest.fixture
def committed(project):
    project.write("a.md", "text")
    project.commit()
    return project


def test_it_reads_as_the_disk_did(project):
    project.write("docs/AGENTS.md", b"one\r\n\n")
    project.write("docs/deep/a b\té\n.md", b"")
    project.write("skipped/a.md", "two")
    project.write(".jevcignore", "skipped/")
    for name, target in LINKS.items():
        os.symlink(target, project.root / name)
    project.commit()
    disk = Disk(project.root)
    revision = Revision(disk.root, "HEAD")
    assert revision.files() == disk.files() and "skipped/a.md" not in revision.files()
    for path in (*disk.files(), "linked/up.md", "skipped/a.md", "docs", "absent", ""):
        assert revision.read(path) == disk.read(path), path
    for folder in ("docs", "linked", "skipped", "absent"):
        assert revision.names(folder) == disk.names(folder)
    project.write("docs/AGENTS.md", "edited")
    assert revision.read("through.md") == b"one\r\n\n"


def test_a_root_below_the_top_level(committed):
    committed.write("app/a.md", "inside")
    committed.commit()
    revision = Revision(str(committed.root / "app"), "main")
    assert (revision.files(), revision.read("a.md")) == (["a.md"], b"inside")
    revision = Revision(str(committed.root / "app"), "main^")
    assert revision.files() == []


@pytest.mark.parametrize("is_absolute", [True, False])
def test_a_link_out_of_the_root_is_refused(project, tmp_path, is_absolute):
    (tmp_path / "outside.md").write_text("outside")
    os.symlink(tmp_path / "outside.md" if is_absolute else "../outside.md", project.root / "a.md")
    project.commit()
    with pytest.raises(InvalidInput, match="outside-root"):
        read(project, "a.md")


def test_a_file_past_the_limit_is_refused(committed):
    with pytest.raises(InvalidInput, match="over-limit"):
        read(committed, "a.md", limit=3)


def test_a_lost_object_is_an_error_and_not_a_missing_file(committed):
    blob = committed.git("rev-parse", "HEAD:a.md").out.strip()
    (committed.root / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    committed.write("a.md", "edited")
    with pytest.raises(JevcError, match=blob):
        read(committed, "a.md")


def test_an_annotated_tag(committed):
    committed.git("tag", "--message", "first", "v1")
    assert read(committed, "a.md", "v1") == b"text"


@pytest.mark.parametrize("ref", ["nope", "HEAD~5", "--all", "HEAD:a.md", "HEAD..HEAD", "^HEAD", ""])
def test_what_names_no_commit(committed, ref):
    with pytest.raises(JevcError, match="names no commit"):
        read(committed, "a.md", ref)
