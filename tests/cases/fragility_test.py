"""A verdict is fragile exactly when an answer within the drift would change it."""

import json
from functools import partial

import pytest

from tests.support import measured

DECISIONS = {
    "n": {"kind": "noul", "instructions": "Is `text` risky?"},
    "s": {"kind": "score", "instructions": "How wide is `text`?", "criteria": ["A", "B", "C"]},
    "c": {"kind": "choice", "instructions": "Who owns `text`?", "criteria": {"a": "A", "b": "B"}},
}


def chose(p, confidence=1):
    spread = {"a": p, "b": round(1 - p, 2)}
    return {"type": "choice", "choice": "a", "probabilities": spread, "confidence": confidence}


@pytest.fixture
def fragile(project, stub):
    def findings(when, answers, verdict, **keys):
        spec = {
            "version": 1,
            "model": "jev-1.14.0",
            "cases": "cases.yaml",
            "recording": "r.jsonl",
            "decisions": {id: DECISIONS[id] | keys for id in answers},
            "rules": {"r": {"when": when, "then": "deny"}},
        }
        project.write("p.jevc.yaml", json.dumps(spec))
        # The first case asserts no verdict, so only the second can be fragile.
        cases = "cases:\n- {id: w, state: {text: a}, expect: {%s}}\n- id: x\n  state: {text: a}\n"
        id = next(iter(answers))
        band = f"{id}: {{{'noul' if id == 'n' else 'confidence'}_lte: 1}}"
        project.write("cases.yaml", f"{cases % band}  verdict: {verdict}\n")
        stub.answers = answers
        project.ok("compile")
        project.ok("eval")
        return project.told("fragile-verdict")

    return findings


@pytest.mark.parametrize(
    ("when", "answer", "verdict", "is_fragile"),
    [
        ({"n": {"gte": 0.8}}, 0.82, "deny", False),
        ({"n": {"gt": 0.8}}, 0.82, "deny", True),
        ({"n": {"gte": 0.8}}, 0.78, "allow", True),
        ({"n": {"gt": 0.8}}, 0.78, "allow", False),
        ({"n": {"lte": 0.99}}, 0.98, "deny", True),
        ({"n": {"gt": 0.5, "lt": 0.505}}, 0.49, "allow", True),
        ({"s": {"gte": 1.5}}, 1.42, "allow", True),
        ({"s": {"gte": 1.5}}, 1.41, "allow", False),
        ({"s": {"gte": 1.5}}, 1.57, "deny", True),
        ({"s": {"lte": 1.95}}, 1.9, "deny", True),
        ({"c": "a"}, chose(0.54), "deny", True),
        ({"c": "a"}, chose(0.55), "deny", False),
        ({"c": {"not_in": ["b"]}}, chose(0.54), "deny", True),
        ({"c": {"confidence_gte": 0.7}}, chose(0.9, 0.77), "deny", True),
        ({"c": {"confidence_gte": 0.7}}, chose(0.9, 0.78), "deny", False),
    ],
)
def test_one_answer_drifts(fragile, when, answer, verdict, is_fragile):
    assert len(fragile(when, dict.fromkeys(when, answer), verdict)) == is_fragile


def test_confidence_can_drift_under_the_floor(fragile):
    floor = {"below_confidence": 0.6}
    (told,) = fragile({"c": "a"}, {"c": chose(0.9, 0.65)}, "deny", uncertain=floor)
    assert "to `ask` if `c` drifts from a at confidence 0.65 to a at confidence 0.57" in told


def test_two_answers_drift_together(fragile):
    when = {"n": {"gte": 0.8}, "s": {"gte": 1.5}}
    assert fragile(when, {"n": 0.79, "s": 1.45}, "allow") == [
        "cases.yaml:5: `x` turns from `allow` to `deny` if `n` drifts from 0.79 to 0.8 and `s` "
        "drifts from 1.45 at confidence 0.32 to 1.5 at confidence 0.32 "
        "(move the threshold away from this answer, or sharpen the question)"
    ]


def test_every_fragile_case_is_told_unless_the_decision_ignores_it(project, stub):
    stub.answers = partial(measured.answers, risky=0.66)
    measured.write(project, count=4)
    project.ok("eval")
    assert [told.split("`")[1] for told in project.told("fragile-verdict")] == ["c1", "c3"]
    project.replace(
        measured.SPEC, "then: deny", "then: deny\n    ignore: {fragile-verdict: Known.}"
    )
    assert project.findings() == []
