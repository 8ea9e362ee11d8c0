"""When a checked-in artifact counts as fresh, and what is said when it does not."""

import pytest

from jevc.compiler.freshness import Rewrite, changes, finding
from jevc.emit.artifacts import Generated
from jevc.findings.model import Location
from jevc.sources.disk import Disk

SPEC = Location("p.jevc.yaml")


@pytest.mark.parametrize(
    ("name", "stored", "wanted", "is_fresh"),
    [
        ("a.md", b"\xef\xbb\xbfa\r\nb\r\n", "a\nb\n", True),
        ("a.md", b"a\nb\n", "a\rb\n", True),
        ("a.md", b"a\nb", "a\nb\n", False),
        ("a.md", b"[1,2]", "[1, 2]", False),
        ("a.md", b"\xff", "a", False),
        ("a.json", b'{"a":[1,\n2]}', '{"a": [1, 2]}\n', True),
        ("a.json", b'{"b": 2, "a": 1}', '{"a": 1, "b": 2}', False),
        ("a.json", b'{"a": 0, "a": 1}', '{"a": 1}', False),
        ("a.json", b'[["a", 1]]', '{"a": 1}', False),
        ("a.json", b'{"a": true}', '{"a": 1}', False),
        ("a.json", b'{"a": 1', '{"a": 1}', False),
    ],
)
def test_only_layout_may_differ(project, name, stored, wanted, is_fresh):
    project.write(name, stored)
    found = changes(Disk(str(project.root)), "out", Generated(files={name: wanted}))
    assert [(change.path, change.new) for change in found] == ([] if is_fresh else [(name, wanted)])


@pytest.mark.parametrize(
    ("old", "new", "line", "diff"),
    [
        ("a a\nb\nc\nd\n", "a a\nB\nc\nD\n", 2, ["-b", "+B", "-d", "+D"]),
        ("a", "a\nb", 1, ["+b"]),
        ("a\n" * 300 + "b", "a\n" * 300 + "c" * 300, 301, ["-b", "+" + "c" * 199]),
        ("", "a\n" * 12, 1, ["+a"] * 12),
        ("", "a\n" * 13, 1, [*["+a"] * 12, "..."]),
    ],
    ids=["two-lines", "cut-short", "far-down", "all-shown", "too-many"],
)
def test_stale_artifact_is_told_at_its_first_difference(old, new, line, diff):
    found = finding(Rewrite("f", old, new), SPEC)
    assert (found.check, found.location) == ("stale-artifact", Location("f", line))
    assert found.message.split("\n") == ["`f` is not what `p.jevc.yaml` compiles to", *diff]
    assert found.help.startswith("run `jevc compile`;")


@pytest.mark.parametrize("inserted", [1, 150, 400])
@pytest.mark.parametrize("last_line", ["end", "changed"])
def test_excerpt_shows_no_deletion_that_is_not_in_the_difference(inserted, last_line):
    kept = [f"line {number}" for number in range(300)]
    added = [f"new {number}" for number in range(inserted)]
    change = Rewrite("f", "\n".join([*kept, "end"]), "\n".join([*added, *kept, last_line]))
    excerpt = finding(change, SPEC).message.split("\n")[1:]
    assert excerpt[0] == "+new 0"
    assert not [line for line in excerpt if line.startswith("-line")]


@pytest.mark.parametrize(
    ("change", "file", "message"),
    [
        (Rewrite("f", None, "a"), "p.jevc.yaml", "`f` is missing"),
        (Rewrite("f", "a", None), "f", "`p.jevc.yaml` no longer emits this file"),
    ],
)
def test_missing_and_orphaned_files_name_the_repair(change, file, message):
    found = finding(change, SPEC)
    assert (found.location.file, found.message) == (file, message)
    assert found.help.startswith("run `jevc compile`")


def test_copy_that_must_go_is_stale_until_it_has_gone(project):
    generated = Generated(copies={"a.json": None})
    assert changes(Disk(str(project.root)), "out", generated) == []
    project.write("a.json", "{}")
    assert changes(Disk(str(project.root)), "out", generated) == [Rewrite("a.json", "{}", None)]
