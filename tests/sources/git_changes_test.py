from contextlib import contextmanager

import pytest

from jevc.program.change import Texts
from jevc.sources.git_changes import differences, file_changes
from jevc.sources.git_history import open_repository

PATHS = ("a.js", "gen/a.js", "gen/deep/a.js", "src/gen/a.js", "src/a b.js", "src/keep.js", "gen.js")


@contextmanager
def changes_between(root, old, new):
    with open_repository(root) as repository:
        yield file_changes(repository, old, differences(repository, old, new))


def tree(project):
    project.git("add", "--all")
    return project.git("write-tree").out.strip()


def test_statuses_and_texts(project):
    project.write("kept.txt", "one\n")
    project.write("gone.txt", "two\n")
    project.write("old.txt", "three\n" * 9)
    old = tree(project)
    project.write("kept.txt", b"\xef\xbb\xbfone\r\nmore\r\n")
    project.git("rm", "--force", "gone.txt")
    project.git("mv", "old.txt", "new.txt")
    with changes_between(str(project.root), old, tree(project)) as files:
        assert {file.path: (file.status, file.texts()) for file in files} == {
            "kept.txt": ("modified", Texts("one\n", "one\nmore\n")),
            "gone.txt": ("deleted", Texts("two\n", "")),
            "old.txt": ("deleted", Texts("", "")),
            "new.txt": ("created", Texts("three\n" * 9, "three\n" * 9)),
        }


@pytest.mark.parametrize(
    "attributes",
    [
        "*.js linguist-generated\nsrc/keep.js -linguist-generated",
        "gen linguist-generated\ngen/ linguist-generated\n# a.js linguist-generated",
        "gen/* linguist-generated=true\r\n/a.js text linguist-generated\r",
        "gen/** linguist-generated\ngen/a.js linguist-generated=false",
        '**/gen/**/a.js linguist-generated\n"src/a b.js" linguist-generated',
        "*/*.js linguist-generated\n[f-h]*.js linguist-generated\nkeep.js !linguist-generated",
    ],
)
def test_generated_files_are_those_that_git_names(project, attributes):
    project.write(".gitattributes", attributes.encode())
    project.write("gen/deep/.gitattributes", "a.* -linguist-generated\n")
    old = tree(project)
    for path in PATHS:
        project.write(path, path)
    said = project.git("check-attr", "-z", "linguist-generated", *PATHS).out.split("\0")
    values = dict(zip(PATHS, said[2::3], strict=True))
    with changes_between(str(project.root), old, tree(project)) as files:
        textless = {file.path for file in files if not file.texts().after}
    assert textless == {path for path in PATHS if values[path] in ("set", "true")}
