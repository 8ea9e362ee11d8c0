"""Which folders jevc may write to, and which it may remove."""

import json

import pytest

from jevc.compiler.output_folders import claim_findings, orphan_folders, owner
from jevc.findings.model import Location
from jevc.sources.disk import Disk


def mark(project, folder, spec, format=1):
    project.write(f"{folder}/decisions.json", json.dumps({"format": format, "spec": spec}))
    return Disk(str(project.root))


@pytest.mark.parametrize(
    ("file", "rules"),
    [("out", ["foreign-output"]), ("out/mine.py", ["foreign-output"]), ("out/.DS_Store", [])],
)
def test_only_a_free_folder_can_be_claimed(project, file, rules):
    project.write(file, "mine")
    found = claim_findings(Disk(str(project.root)), "out", Location("p.jevc.yaml"))
    assert [finding.check for finding in found] == rules


def test_newer_folder_is_told_at_its_program_and_is_never_an_orphan(project):
    disk = mark(project, "out", "../gone.jevc.yaml", format=99)
    (found,) = claim_findings(disk, "out", Location("p.jevc.yaml"))
    assert found.location.file == "out/decisions.json" and "has format 99," in found.message
    assert orphan_folders(disk, [""], {}) == {}


@pytest.mark.parametrize(
    ("spec", "found"),
    [("../p.jevc.yaml", "p.jevc.yaml"), ("../../p.jevc.yaml", None), ("/p.jevc.yaml", None)],
)
def test_owner_lies_in_the_project(project, spec, found):
    assert owner(mark(project, "out", spec), "out") == found


@pytest.mark.parametrize(("scope", "folders"), [("", ["b/out", "bb/out"]), ("b", ["b/out"])])
def test_orphans_are_found_within_the_paths_given(project, scope, folders):
    project.write("a/out/mine.py", "mine")
    for folder in ("a/out", "b/out", "bb/out"):
        disk = mark(project, folder, "../../gone.jevc.yaml")
    assert orphan_folders(disk, [scope], {}) == dict.fromkeys(folders, "gone.jevc.yaml")
