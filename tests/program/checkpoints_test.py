import json

import pytest

from jevc.analysis.analyse import analyse
from jevc.analysis.compare import compare
from jevc.errors import ProgramError
from jevc.findings.model import InvalidInput
from jevc.program.checkpoints import checkpoints_of
from jevc.program.stored import from_json, to_json
from tests.support.changes import SPEC, one_rule, program_of, spec_of

EVERYWHERE = "call stop commit merge"
STEP = "missing_step: {step: tests}"


def with_tests(keys):
    return f"patterns:\n  tests: {{command: make test}}\n  p: {{{keys}, then: deny}}\n"


@pytest.mark.parametrize(
    ("keys", "where"),
    [
        ("command: git push", "call"),
        ("writes: [a]", "call"),
        ("field: branch, is: main", "call"),
        ("field: branch, is: main, at: [commit, merge]", "commit merge"),
        ("field: branch, is: main, changes: [a]", EVERYWHERE),
        ("changes: [a]", EVERYWHERE),
        ("removes: x", EVERYWHERE),
        ("adds: x, at: call", "call"),
        ("adds: x, tool: Edit", "call"),
        ("changes: [a], without_changes: [b]", "stop merge"),
        ("changes: [a], without_changes: [b], at: [commit]", "commit"),
        ("field: commit.message, regex: x", "call commit merge"),
        ("field: commit.message.length, gt: 72", "call commit merge"),
        ("field: pull_request.labels, not_regex: x", "call merge"),
        (STEP, "stop"),
        (f"{STEP}, command: git commit", "call"),
        (f"{STEP}, changes: [a]", "call"),
        (f"{STEP}, changes: [a], without_changes: [b]", "stop"),
    ],
)
def test_a_rule_is_checked_wherever_its_evidence_is_seen(keys, where):
    program = program_of(with_tests(keys))
    assert checkpoints_of(program, program.rules["p"]) == tuple(where.split())
    assert from_json(json.loads(json.dumps(to_json(program, SPEC))), "decisions.json") == program


@pytest.mark.parametrize(
    ("question", "rule", "where"),
    [
        ("Does `content` hold a key?", "when: {d: true}", "call"),
        ("Does `content` hold a key?", "when: {d: true, source: true}", EVERYWHERE),
        ("Does `request` allow `content`?", "when: {d: true, source: true}", "call"),
        ("Is `commit.message` vague?", "when: {d: true}", "commit merge"),
        ("Is `path` a test?", "when: {source: true}, unless: {push: true}", "call"),
    ],
)
def test_unless_and_decisions_count_as_evidence(question, rule, where):
    program = program_of(
        f"""
        patterns:
          source: {{changes: [src]}}
          push: {{command: git push}}
        decisions:
          d: {{kind: noul, instructions: "{question}"}}
        rules:
          r: {{{rule}, then: deny}}
        """
    )
    assert checkpoints_of(program, program.rules["r"]) == tuple(where.split())


@pytest.mark.parametrize(
    ("keys", "check", "words"),
    [
        ("writes: [a], without_changes: [b]", "no-checkpoint", "no checkpoint sees all of `p`"),
        ("command: ls, at: [merge]", "no-checkpoint", "keep `at` within `call`"),
        (f"{STEP}, at: [call]", "no-checkpoint", "keep `at` within `stop`"),
        ("adds: x, at: [push]", "invalid-value", "'commit' or 'merge'"),
        ("adds: x, at: []", "invalid-value", "at least 1"),
        ("adds: '('", "broken-pattern", "the regex is invalid"),
        ('removes: "\\bx"', "broken-pattern", "backspace"),
        ("not_regex: x", "broken-pattern", "no `field` to test"),
        ("adds_code: print($A)", "broken-pattern", "needs `language`"),
        ("adds_code: print($A), language: pyhton", "broken-pattern", "did you mean `python`"),
        ("adds_code: {kind: nope}, language: go", "broken-pattern", "Kind `nope` is invalid"),
        ("adds_code: {knd: x}, language: go", "broken-pattern", "unknown field `knd`"),
        ("adds_code: [a], language: go", "broken-pattern", "no ast-grep pattern or rule"),
        ("changes: [a], language: go", "broken-pattern", "no effect without `adds_code`"),
        ("changes: [/etc]", "broken-pattern", "outside the project"),
        ("changes: ['!a']", "broken-pattern", "only negated globs"),
        ("creates: [a], deletes: [b]", "broken-pattern", "never matches"),
        ("missing_step: {step: test}", "broken-pattern", "did you mean `tests`"),
        ("missing_step: {step: p}", "broken-pattern", "a step is a tool call"),
    ],
)
def test_a_rule_that_could_never_fire_is_refused(keys, check, words):
    with pytest.raises(InvalidInput) as caught:
        spec_of(with_tests(keys))
    assert words in str(caught.value)
    assert check in {finding.check for finding in caught.value.findings}


@pytest.mark.parametrize(
    ("keys", "check", "words"),
    [
        ("writes: [a], at: [call, merge]", "unseen-checkpoint", "not checked at `merge`"),
        ("command: git commit, changes: [a]", "unseen-checkpoint", "a plain `git commit` pass"),
        ("command: git push, adds: x", "unseen-checkpoint", "does not show `adds`"),
        ("field: commit.body, regex: x", "unknown-state-path", "did you mean `commit."),
    ],
)
def test_a_rule_that_is_checked_less_than_it_seems_is_told(keys, check, words):
    (finding,) = spec_of(with_tests(keys)).findings
    assert finding.check == check
    assert words in f"{finding.message} {finding.help}"


def test_the_new_keys_need_a_tool_call_state(project):
    project.write(SPEC, "version: 1\npatterns:\n  p: {changes: [a], then: deny}\n")
    assert "set `state: tool-call`" in project.told("broken-pattern")[0]


@pytest.mark.parametrize(
    ("body", "number"),
    [
        ("patterns: {p: {command: ls, field: branch, regex: x, then: deny}}", 1),
        ("patterns: {p: {field: branch, not_regex: x, then: deny}}", 2),
        ("patterns: {p: {field: commit.message, regex: x, then: deny}}", 2),
        ("patterns: {p: {changes: [a], then: deny}}", 2),
        ("patterns: {p: {command: ls, then: deny, advisory: true}}", 2),
        ("patterns: {p: {command: ls, then: deny}}\nwrappers: [chronic]", 2),
        ("patterns: {p: {command: ls, then: deny}}\non_unknown: {always: ask}", 2),
    ],
)
def test_format_2_is_written_only_for_what_format_1_would_misread(body, number):
    program = program_of(body)
    data = json.loads(json.dumps(to_json(program, SPEC)))
    assert data["format"] == number
    assert from_json(data, "decisions.json") == program


@pytest.mark.parametrize(
    ("section", "damage"),
    [
        ("rules", {"at": ["comit"]}),
        ("rules", {"advisory": "no"}),
        ("patterns", {"adds": ""}),
        ("patterns", {"adds": ["x"]}),
        ("patterns", {"writes": ["a"], "without_changes": ["b"]}),
        ("patterns", {"missing_step": {"step": "tests"}}),
    ],
)
def test_a_damaged_rule_does_not_load(section, damage):
    data = to_json(one_rule("adds: x"), SPEC)
    data[section]["p"] |= damage
    with pytest.raises(ProgramError, match="is damaged"):
        from_json(data, "decisions.json")


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("adds: x", "adds: x, at: [call, stop, commit, merge]", "equivalent"),
        ("adds: x", "adds: x, at: [call, stop, commit]", "looser"),
        ("adds: x", "adds: x, advisory: true", "looser"),
        ("command: ls", "command: ls, advisory: true", "looser"),
        ("adds: x, at: [commit]", "adds: x, at: [merge]", "mixed"),
        ("adds: x, advisory: true", "adds: x", "stricter"),
        ("adds: x, advisory: true", "adds: y, advisory: true", "equivalent"),
        ("adds: x", "adds: y", "not-comparable"),
    ],
)
def test_diff_compares_at_each_checkpoint(old, new, relation):
    assert compare(one_rule(old), one_rule(new)).relation == relation


def test_diff_names_the_lost_checkpoints():
    (difference,) = compare(one_rule("adds: x"), one_rule("adds: x, at: [call, stop]")).differences
    assert difference.after.text == "`p` matches, at `commit` and `merge`"


def test_diff_sees_a_change_to_the_step_or_the_wrappers():
    body = with_tests(STEP)
    for changed in (body.replace("make test", "'true'"), f"{body}wrappers: [chronic]\n"):
        assert compare(program_of(body), program_of(changed)).relation == "not-comparable"


@pytest.mark.parametrize(
    ("strict", "dead"), [("", ["mild"]), (", at: [merge]", []), (", advisory: true", [])]
)
def test_a_rule_is_dead_only_if_it_is_outranked_at_each_of_its_checkpoints(strict, dead):
    program = program_of(
        f"""
        patterns:
          p: {{adds: x}}
        rules:
          strict: {{when: {{p: true}}, then: deny{strict}}}
          mild: {{when: {{p: true}}, then: ask}}
        """
    )
    assert [proof.entry for proof in analyse(program)] == dead


def test_a_step_is_in_use():
    assert analyse(program_of(with_tests(STEP))) == []


@pytest.mark.parametrize(("on_unknown", "warnings"), [("human", 1), ("{always: human}", 0)])
def test_an_on_unknown_that_is_never_given_is_told(project, on_unknown, warnings):
    project.write(
        SPEC,
        f"""
        version: 1
        verdicts: [human, billing, other]
        on_unknown: {on_unknown}
        decisions:
          money: {{kind: noul, instructions: Is this about a payment?, then: billing}}
        """,
    )
    told = project.told("unreachable-verdict")
    assert len(told) == warnings
    assert all("`on_unknown: {always: human}`" in text for text in told)
