import pytest

from jevc.matching.call import Call
from jevc.matching.checkout import Disk
from jevc.matching.files import Write, shown_writes


def writes_of(line, root="/app", checkouts=None):
    call = Call({"tool": "Bash", "command": line}, root, checkouts)
    writes = []
    for action in call.actions:
        writes += shown_writes(call, action)
    return writes


@pytest.mark.parametrize(
    ("line", "writes"),
    [
        ("cd a && cat > b <<'E'\n$x *\nE", [Write("a/b", "replaces", "$x *\n")]),
        ("x=1; cat >> /app/b <<E\n$x\nE", [Write("b", "appends", "1\n")]),
        ("cat > b <<E\n$x\nE", [Write("b", "replaces")]),
        ("echo -n a b | sudo tee -a b >/dev/null", [Write("b", "appends", "a b")]),
        (r"printf '%s\n' a b > c 2> d", [Write("c", "replaces", "a\nb\n"), Write("d", "replaces")]),
        ("echo a > b > c", [Write("b", "replaces", ""), Write("c", "replaces", "a\n")]),
        ("time make >> log", [Write("log", "appends")]),
        ("rm -r a; touch b", [Write("a", "deletes"), Write("b", "touches")]),
        ("mv a b", [Write("a", "deletes"), Write("b", "replaces", moved_from="a")]),
        ("git mv a b/", [Write("a", "deletes"), Write("b/a", "replaces", moved_from="a")]),
        ("sed -i s/a/b/ c", [Write("c", "changes")]),
        ("rm $x *.o /tmp/a; git restore a; a && cd b; rm c", []),
    ],
)
def test_the_writes_that_a_line_shows(line, writes):
    assert writes_of(line) == writes


def test_the_disk_tells_whether_a_move_goes_into_a_folder(tmp_path):
    (tmp_path / "b").mkdir()
    assert writes_of("mv a b", str(tmp_path.resolve()), Disk())[1:] == [
        Write("b/a", "replaces", moved_from="a")
    ]
