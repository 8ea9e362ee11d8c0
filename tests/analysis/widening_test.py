import pytest

from jevc.analysis.widening import compare_past_widenings
from tests.support.changes import program_of

BAN = "patterns: {p: {%s, then: deny}}"
EXEMPTION = """
patterns: {p: {%s}, q: {tool: Bash}}
rules: {r: {when: {q: true}, unless: {p: true}, then: deny}}
"""
ALLOW_LIST = "otherwise: deny\npatterns: {p: {%s, then: allow}}"


@pytest.mark.parametrize(
    ("spec", "old", "new", "is_no_looser"),
    [
        (BAN, "command: npm", "command: [yarn, npm]", True),
        (BAN, "writes: [a, '!a/b']", "writes: [a, '!a/b', c]", True),
        (BAN, "command: [npm, yarn]", "command: npm", False),
        (BAN, "command: npm", "command: [npm, yarn], flags: [-g]", False),
        (BAN, "command: git, args: [push]", "command: [git push, git], args: [push]", False),
        (BAN, "command: rm, except_args: [a]", "command: rm, except_args: [a, b]", False),
        (EXEMPTION, "command: ls", "command: [ls, rm]", False),
        (ALLOW_LIST, "command: ls", "command: [ls, rm]", False),
    ],
)
def test_only_a_ban_that_gains_alternatives_counts_as_unchanged(spec, old, new, is_no_looser):
    relation = compare_past_widenings(program_of(spec % old), program_of(spec % new)).relation
    assert relation == ("equivalent" if is_no_looser else "not-comparable")
