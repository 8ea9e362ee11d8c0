"""What the offline gate says, and where."""

import json

import pytest

from jevc.compiler.case_gate import check_cases
from jevc.sources.disk import Disk
from jevc.spec.loader import load_spec
from tests.support import measured
from tests.support.measured import RECORDING, SPEC

C1 = "state: {text: note 1}"
DECLARE = "(add `recording: m.recording.jsonl` to the spec, then run `jevc eval`)"


def set_bars(project, *lines):
    """They start on line 17."""
    project.write(SPEC, f"{measured.TEXT}calibration:\n" + "".join(f"  {it}\n" for it in lines))


def found_by_lift(project):
    disk = Disk(str(project.root))
    found = check_cases(load_spec(disk, SPEC), disk, pending_ok=True).findings
    return [(it.check, it.severity) for it in found]


def mislabel(project):
    right = f"{C1}\n    verdict: deny\n    labels: {{risky: true}}"
    wrong = right.replace("deny", "allow").replace("true", "false")
    project.replace("cases.yaml", right, f"{wrong}\n    known_failure: It is hard.")


@pytest.mark.parametrize(
    ("band", "message"),
    [
        ("risky: {noul_gte: 1}", "`risky` has noul 0.9, expected at least 1"),
        ("team: {confidence_lte: 0.5}", "`team` has confidence 1, expected at most 0.5"),
        ("team: {prob_gte: {web: 0.5}}", "`team` gives `web` the probability 0, expected at least"),
        ("team: {choice: web}", "`team` chose `other`, expected `web`"),
    ],
)
def test_broken_band(recorded, band, message):
    recorded.replace("cases.yaml", C1, f"{C1}\n    expect:\n      {band}")
    (told,) = recorded.told("failing-case")
    assert told.startswith(f"cases.yaml:9: `c1`: {message}") and "`known_failure: REASON`" in told


def test_wrong_verdict_shows_its_evidence(recorded):
    recorded.replace("cases.yaml", "verdict: ask", "verdict: allow")
    recorded.replace("cases.yaml", "note 2}\n    verdict: allow", "note 2}\n    verdict: deny")
    first, second = (told.partition(" (")[0].split("\n") for told in recorded.told("failing-case"))
    assert first == [
        "cases.yaml:4: `c0` gets `ask`, expected `allow`",
        "fired: `on_web`",
        "`risky` is 0.1",
        "`team` is web at confidence 1",
    ]
    assert second[:2] == ["cases.yaml:12: `c2` gets `allow`, expected `deny`", "no rule fired"]


@pytest.mark.parametrize(("on_unknown", "is_possible"), [("ask", True), ("deny", False)])
def test_impossible_verdict_fails_before_it_is_recorded(project, on_unknown, is_possible):
    measured.write(project, count=1)
    project.replace(SPEC, "then: ask}", f"then: deny}}\non_unknown: {on_unknown}")
    told = project.told("failing-case")
    if is_possible:
        assert told == []
    else:
        (message,) = told
        assert "cannot get `ask`, whatever" in message


@pytest.mark.parametrize(("label", "errors"), [("false", []), ("true", ["unexpected-pass"])])
def test_known_failure_with_only_labels_must_miss_one(recorded, label, errors):
    old = f"{C1}\n    verdict: deny\n    labels: {{risky: true}}"
    new = f"{C1}\n    known_failure: Hard.\n    labels: {{risky: {label}, team: other}}"
    recorded.replace("cases.yaml", old, new)
    assert recorded.errors() == errors


def test_each_missed_bar_is_told_at_its_line(recorded):
    mislabel(recorded)
    bars = ("min_accuracy: 0.95", "max_brier: 0.0766")
    set_bars(recorded, "decisions:", "  risky:", *(f"    {it}" for it in bars))
    recorded.write(SPEC, recorded.read(SPEC) + "  verdict:\n    max_ece: 1\n    min_cases: 13\n")
    assert [told.partition(" (")[0] for told in recorded.told("broken-bar")] == [
        f"{SPEC}:19: `risky` has accuracy 0.917 on 12 cases, below its bar of 0.95",
        f"{SPEC}:20: `risky` has Brier 0.076666666667 on 12 cases, above its bar of 0.0766",
        f"{SPEC}:23: the verdict has 12 labelled cases; its bar needs 13",
    ]


def test_bar_that_is_met_exactly_holds(recorded):
    set_bars(recorded, "decisions: {risky: {min_accuracy: 1, max_brier: 0.01, max_ece: 0.1}}")
    assert recorded.findings() == []


def test_bar_holds_only_on_all_its_cases(recorded):
    set_bars(recorded, "verdict: {min_accuracy: 0.5}")
    recorded.replace("cases.yaml", "note 3", "memo 3")
    assert recorded.told("broken-bar") == [
        f"{SPEC}:17: the verdict has answers for 11 of 12 labelled cases, and a bar holds only on "
        "all (run `jevc eval`)"
    ]


def test_verdict_that_patterns_settle_is_certain(guarded):
    more = "recording: r.jsonl\ncalibration: {verdict: {max_brier: 0, min_cases: 3}}\n"
    guarded.write("prompts/guard.jevc.yaml", guarded.read("prompts/guard.jevc.yaml") + more)
    assert guarded.told("broken-bar") == []
    guarded.replace("prompts/guard.jevc.yaml", "min_cases: 3", "min_cases: 4")
    assert len(guarded.told("broken-bar")) == 1


def test_bar_with_no_cases_at_all_fails(recorded):
    set_bars(recorded, "verdict: {min_accuracy: 0.5}")
    recorded.replace(SPEC, f"cases: cases.yaml\nrecording: {RECORDING}\n", "")
    help = DECLARE.replace("add ", "add `cases` and ")
    assert recorded.told("missing-recording") == [f"{SPEC}:14: bars need recorded answers {help}"]


def test_band_with_no_recording_fails(recorded):
    recorded.replace(SPEC, f"recording: {RECORDING}\n", "")
    recorded.replace("cases.yaml", C1, f"{C1}\n    expect: {{risky: {{noul_gte: 0.5}}}}")
    assert recorded.told("missing-recording") == [
        f"cases.yaml:8: `c1` has `expect`, which needs recorded answers {DECLARE}"
    ]


def test_unrecorded_case_says_why(recorded):
    recorded.replace("cases.yaml", "note 1}", "memo 1}")
    recorded.replace("cases.yaml", "c2\n    state: {text: note", "new\n    state: {text: memo")
    assert recorded.told("unrecorded-case") == [
        "cases.yaml:6: `c1` has no recorded answer to `risky`, `team`\n"
        "the question, the state or the model has changed since the recording (run `jevc eval`)",
        "cases.yaml:10: `new` has no recorded answer to `risky`, `team` (run `jevc eval`)",
    ]


@pytest.mark.parametrize(("count", "findings"), [(5, 5), (6, 1)])
def test_many_cases_with_one_gap_make_one_finding(project, count, findings):
    measured.write(project, count)
    told = project.told("unrecorded-case")
    assert len(told) == findings and ("and 5 more cases have" in told[0]) is (findings == 1)
    assert f"\n`{RECORDING}` is missing (run `jevc eval`; if it was recorded before" in told[0]


def test_answer_from_another_model_is_told_at_its_line(recorded):
    recorded.replace(RECORDING, "jev-1.14.0", "typesafe/jev-1.14")
    assert recorded.findings() == []
    lines = recorded.read(RECORDING).splitlines(True)
    lines[2] = json.dumps(json.loads(lines[2]) | {"model": "other"}) + "\n"
    recorded.write(RECORDING, "".join(lines))
    assert recorded.told("wrong-model") == [
        f"{RECORDING}:3: `other` gave this answer; the spec pins `jev-1.14.0` "
        "(run `jevc eval` to record it again)"
    ]


@pytest.mark.parametrize(("min_cases", "misses"), [(12, 0), (13, 1)])
def test_lift_waits_for_answers_but_not_for_a_bar_that_it_can_judge(recorded, min_cases, misses):
    labelled = f"decisions: {{risky: {{min_accuracy: 0.5, min_cases: {min_cases}}}}}"
    set_bars(recorded, labelled, "verdict: {min_accuracy: 0.5}")
    recorded.replace(SPEC, "Which team", "What team")
    found = found_by_lift(recorded)
    assert [rule for rule, severity in found if severity == "error"] == ["broken-bar"] * misses
    assert "unrecorded-case" in dict(found)


def test_lift_judges_the_bars_after_one_that_waits(recorded):
    waiting = "decisions: {risky: {min_accuracy: 0.5}}"
    set_bars(recorded, waiting, "verdict: {min_accuracy: 0.5, min_cases: 13}")
    case = "  - {id: new, state: {text: memo 1}, labels: {risky: true}}\n"
    recorded.write("cases.yaml", recorded.read("cases.yaml") + case)
    assert found_by_lift(recorded) == [("broken-bar", "error"), ("unrecorded-case", "warning")]


@pytest.mark.parametrize("cases", ["", "cases: cases.yaml\n"])
def test_lift_is_not_held_up_by_a_decision_that_must_be_measured(recorded, cases):
    strict = "lint: {unmeasured-decision: error}\n"
    recorded.replace(SPEC, f"cases: cases.yaml\nrecording: {RECORDING}\n", cases + strict)
    assert recorded.errors() == ["unmeasured-decision"] * 2
    assert "unmeasured-decision" not in dict(found_by_lift(recorded))


def test_on_unknown_outside_the_possible_verdicts_excuses_no_case(project):
    measured.write(project, count=1)
    project.replace(SPEC, "then: deny", "then: ask")
    project.write(SPEC, project.read(SPEC) + "on_unknown: deny\n")
    project.replace("cases.yaml", "verdict: ask", "verdict: deny")
    (told,) = project.told("failing-case")
    assert "cannot get `deny`, whatever" in told and told.endswith("(correct the rule or the case)")


def test_unmeasured_decision_names_the_cases_that_wait(project):
    measured.write(project, count=2)
    project.replace(SPEC, f"recording: {RECORDING}\n", "")
    assert project.told("unmeasured-decision") == [
        f"{SPEC}:{line}: nothing is recorded for `{id}`, so 2 cases did not run: `c0`, `c1` "
        + DECLARE
        for line, id in ((5, "risky"), (9, "team"))
    ]


def test_spec_with_no_cases_has_every_rule_uncovered(project):
    project.write(SPEC, measured.TEXT.replace("cases: cases.yaml\nrecording: " + RECORDING, ""))
    project.ok("compile")
    project.ok("check", "--coverage-xml", "rules.xml")
    assert 'hits="0"' in project.read("rules.xml") and 'line-rate="0.0' in project.read("rules.xml")
    assert len(project.told("unfired-rule")) == 2


def test_unmeasured_fields_of_a_schema_make_one_finding(project):
    fields = {id: {"type": "boolean", "description": f"Is the text {id}?"} for id in ("a", "b")}
    project.write("s.json", json.dumps({"type": "object", "properties": fields}))
    project.write(SPEC, "version: 1\nmodel: jev-1.14.0\nschema: s.json\n")
    (told,) = project.told("unmeasured-decision")
    assert told.startswith(f"{SPEC}:3: nothing is recorded for `a`, `b` (")


def test_check_and_explain_print_a_mapped_score_in_the_schemas_numbers(project, stub):
    stars = {"type": "integer", "minimum": 1, "maximum": 5, "description": "Stars given."}
    project.write("review.json", json.dumps({"type": "object", "properties": {"stars": stars}}))
    project.write(
        SPEC,
        """
        version: 1
        schema: review.json
        cases: cases.yaml
        recording: answers.jsonl
        rules:
          unhappy: {when: {stars: {lte: 2}}, then: deny}
        """,
    )
    project.write("cases.yaml", "cases:\n- {id: fair, state: It was fine., verdict: deny}\n")
    stub.answers = {"stars": 2}  # the third level
    project.jevc("eval")
    assert "`stars` is 3 at confidence 1" in project.told("failing-case")[0]
    assert "stars is 3 at confidence 1" in project.ok("explain", "--state", '"It was fine."').out
