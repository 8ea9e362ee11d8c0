import json

import pytest

from jevc.files.source import Overlay
from jevc.findings.model import InvalidInput
from jevc.prose.lock import Lock, read_lock, render_lock
from tests.prose.support import LOCK, accept, findings, load, locked, parse_lock

HEADER = '{"format": 1}\n'


def line(**changes):
    return json.dumps({"id": "a", "status": "prose", "file": "a.md", "text": "x"} | changes) + "\n"


def test_absent_lock_is_empty():
    assert read_lock(Overlay({}), LOCK) == Lock()


def test_written_form():
    prose = load({"CLAUDE.md": "@é.md", "é.md": "# Git\nNever:\n- push é\n"}, "CLAUDE.md")
    id = prose.statements[-1].id
    text = render_lock(LOCK, prose, Lock(), {id: ("dropped", "too vague")}, {})
    assert text == (
        f'{HEADER}{{"file": "../CLAUDE.md", "import": "../é.md"}}\n'
        f'{{"id": "{id}", "status": "dropped", "file": "../é.md", "text": "push é", '
        '"reason": "too vague", "headings": ["Git"], "leads": ["Never:"]}\n'
    )
    lock = parse_lock(text)
    assert (lock.entries[0].file, lock.imports) == ("é.md", (("CLAUDE.md", "é.md"),))
    assert render_lock(LOCK, prose, lock, {}, {}) == text


def test_lock_saved_with_decomposed_accents():
    prose = load("# Café\n## Git\nNever force push.")
    text = accept(prose, ["Never force push."]).replace("é", "e\u0301")
    assert not findings(prose, ["Never force push."], parse_lock(text))


def test_order_of_the_prose_does_not_reach_the_lock():
    assert accept(load("- Never a\n- Never b"), []) == accept(load("- Never b\n- Never a"), [])


def test_unused_lines_are_ignored_then_pruned():
    lock = locked("- Never a\n- Never b", [])
    assert not findings(load("- Never a"), [], lock)
    assert accept(load("- Never a"), [], lock) == accept(load("- Never a"), [])


def test_union_of_two_branches_that_each_lift_a_rule():
    prose = load("- Never force push.\n- Never edit `gen/`.\n")
    ours, theirs = accept(prose, ["Never force push."]), accept(prose, ["Never edit `gen/`."])
    both = ["Never force push.", "Never edit `gen/`."]
    for merged in (ours + theirs, theirs + ours, "\ufeff" + (ours + theirs).replace("\n", "\r\n")):
        assert not findings(prose, both, parse_lock(merged))
        assert accept(prose, both, parse_lock(merged)) == accept(prose, both)


@pytest.mark.parametrize(
    ("text", "rule", "number", "cause"),
    [
        (HEADER + "{oops\n", "bad-syntax", 2, "invalid JSON"),
        (HEADER + "\n[]\n", "bad-lock", 3, "JSON object"),
        (HEADER + line(status="maybe"), "bad-lock", 2, "`status` must be"),
        (HEADER + line(text=3), "bad-lock", 2, "`text` must be text"),
        (HEADER + line(leads=[3]), "bad-lock", 2, "list of texts"),
        (HEADER + line(colour="red"), "bad-lock", 2, "`colour` is not a key"),
        (HEADER + '{"import": "a.md"}', "bad-lock", 2, "`file` is missing"),
        (HEADER + line(file="../../a.md"), "outside-root", 2, "outside"),
        (line(), "bad-lock", 1, "does not name its format"),
        (HEADER + '{"format": "1"}', "bad-lock", 2, "whole number"),
        (HEADER + '{"format": 3}\n' + line(new=1), "newer-format", 2, "format 3"),
        (HEADER + f"<<<<<<< HEAD\n{line()}=======\n>>>>>>> b\n", "merge-conflict", 2, "conflict"),
    ],
)
def test_malformed_lock(text, rule, number, cause):
    with pytest.raises(InvalidInput) as raised:
        parse_lock(text)
    (finding,) = raised.value.findings
    assert (finding.check, finding.location.file, finding.location.line) == (rule, LOCK, number)
    assert cause in finding.message
