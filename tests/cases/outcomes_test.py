"""What becomes of each case, as JUnit and the summary line tell it."""

from xml.etree import ElementTree

import pytest

from tests.support.measured import RECORDING, SPEC

C1 = "state: {text: note 1}\n    verdict: deny"
NO_ANSWER = "no recorded answer to `risky`, `team`"


def outcome_of_c1(project):
    run = project.jevc("check", "--format", "junit")
    root = ElementTree.fromstring(run.out)
    assert (root.get("failures") != "0") == (run.code == 1)
    (case,) = root.iterfind(".//testcase[@name='c1']")
    return [(it.tag, it.get("type"), it.get("message")) for it in case]


@pytest.mark.parametrize(
    ("new", "rule", "message"),
    [
        (C1.replace("deny", "ask"), "failing-case", "`c1` gets `deny`, expected `ask`"),
        (C1.replace("note", "memo"), "unrecorded-case", NO_ANSWER),
        (
            f"{C1}\n    known_failure: Hard.",
            "unexpected-pass",
            "`c1` is marked as a known failure, and it passes",
        ),
    ],
)
def test_failure_names_its_cause(recorded, new, rule, message):
    recorded.replace("cases.yaml", C1, new)
    assert outcome_of_c1(recorded) == [("failure", rule, message)]


def test_case_that_cannot_run_fails(recorded):
    recorded.replace("cases.yaml", "{text: note 1}", "{title: note 1}")
    ((tag, rule, message),) = outcome_of_c1(recorded)
    assert (tag, rule) == ("failure", "invalid-state") and message.startswith("`c1` cannot run")
    assert "11 cases pass, 1 not run" in recorded.jevc("check").text


def test_known_failure_is_skipped_with_its_reason(recorded):
    recorded.replace("cases.yaml", C1, C1.replace("deny", "ask\n    known_failure: Hard."))
    assert outcome_of_c1(recorded) == [("skipped", None, "known failure: Hard.")]


def test_case_with_no_recording_is_skipped_until_that_is_an_error(recorded):
    recorded.replace(SPEC, f"recording: {RECORDING}\n", "")
    assert outcome_of_c1(recorded) == [("skipped", None, f"not run: {NO_ANSWER}")]
    recorded.write(SPEC, recorded.read(SPEC) + "lint: {unmeasured-decision: error}\n")
    assert outcome_of_c1(recorded) == [("failure", "unmeasured-decision", NO_ANSWER)]


@pytest.mark.parametrize(
    ("new", "summary"),
    [
        (C1, "12 cases pass"),
        (C1.replace("verdict: deny", "expect: {risky: {noul_gte: 0.5}}"), "12 cases pass"),
        ("state: {text: note 1}", "11 cases pass, 1 with labels only"),
        (C1.replace("deny", "ask"), "11 cases pass, 1 fails"),
        (f"{C1}\n    known_failure: Hard.", "11 cases pass, 1 fails"),
    ],
)
def test_summary_counts_only_what_a_case_asserts(recorded, new, summary):
    recorded.replace("cases.yaml", C1, new)
    assert summary in recorded.jevc("check").text


def test_coverage_counts_the_lines_of_each_rule_and_no_others(recorded):
    rule = "  never:\n    # Not counted.\n    when: {team: web, risky: true}\n\n    then: deny\n"
    recorded.write(SPEC, recorded.read(SPEC) + rule)
    recorded.jevc("check", "--coverage-xml", "rules.xml")
    lines = ElementTree.fromstring(recorded.read("rules.xml")).iter("line")
    hits = {int(it.get("number")): int(it.get("hits")) for it in lines}
    assert hits == {6: 6, 7: 6, 8: 6, 9: 6, 15: 1, 16: 0, 18: 0, 20: 0}
    assert recorded.told("unfired-rule") == [
        f"{SPEC}:16: no case fires `never` (add a case with `verdict: deny`, and a near miss)"
    ]
