import pytest

from jevc.files.globs import is_glob, matches


@pytest.mark.parametrize(
    ("globs", "selected", "others"),
    [
        (["*.md"], ["a.md", ".a.md", "./a.md"], ["a/b.md", "a.MD"]),
        (["**/*.md"], ["a.md", ".a/b/c.md"], ["../a.md", "/a.md", "~/a.md"]),
        (["docs/"], ["docs", "docs/a/b", "a/../docs//b"], ["docs2", "a/docs", "docs/../a"]),
        (["docs/*"], ["docs/a", "docs/a/b"], ["docs"]),
        (["a/**/b"], ["a/b", "a/x/y/b/c"], ["a/x"]),
        (["{a,b/c}/?.[ch]"], ["a/x.c", "b/c/x.h"], ["a/xx.c", "b/x.c"]),
        (["**", "!docs", "docs/keep"], ["a", "./~", "docs/keep/a"], ["docs/a", ".."]),
        (["../*.md", "/dev", "~/.ssh"], ["../a.md", "/dev/null", "~/.ssh/id"], ["a.md", "dev"]),
        (["app/[id]", r"a\*"], ["app/[id]/a", "a*"], ["ab"]),
        (["[^a]", "v[[:digit:]_]", r"\[x\]"], ["b", "v1", "v_", "[x]"], ["a", "vd", "xx"]),
        (["cafe\u0301/*"], ["caf\u00e9/a"], ["cafe/a"]),
        (["**/a/" * 30 + "b", "*a" * 30 + "*b*"], [], ["a/" * 500, "a" * 500]),
    ],
)
def test_globs_select(globs, selected, others):
    assert [path for path in selected + others if matches(globs, path)] == selected


def test_a_plain_path_is_no_glob():
    assert all(map(is_glob, ["*.md", "a?", "[ab]", "{a,b}", "!a"]))
    assert not is_glob("../my docs/AGENTS.md")
