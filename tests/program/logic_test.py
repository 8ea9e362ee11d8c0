import itertools
import random

import pytest

from jevc.program.logic import (
    all_of,
    any_of,
    decision_truth,
    negate,
    open_rules,
    rule_truths,
    verdict_of,
)
from jevc.program.model import Condition, Decision, Program, Rule
from tests.support.programs import random_answers, random_matches, random_program

NOUL = Decision("d", "noul", "So?")
SCORE = Decision("d", "score", "How?", ["low", "mid", "high"])
CHOICE = Decision("d", "choice", "Which?", {"a": None, "b": None}, below_confidence=0.6)


def test_connectives_are_kleenes():
    order = [False, None, True]
    for pair in itertools.product(order, repeat=2):
        assert all_of(pair) is min(pair, key=order.index)
        assert any_of(pair) is max(pair, key=order.index)
    assert [negate(truth) for truth in order] == order[::-1]
    assert (all_of([]), any_of([])) == (True, False)


@pytest.mark.parametrize(
    ("decision", "op", "value", "answer", "truth"),
    [
        (NOUL, "is", True, {"noul": 0.65}, True),
        (NOUL, "is", True, {"noul": 0.64}, None),
        (NOUL, "is", False, {"noul": 0.36}, None),
        (NOUL, "is", False, {"noul": 0.35}, True),
        (NOUL, "is", False, None, None),
        (NOUL, "gte", 0.5, {"noul": 0.5}, True),
        (NOUL, "gt", 0.5, {"noul": 0.5}, False),
        (SCORE, "lte", 1, {"score": 1, "confidence": 0}, True),
        (SCORE, "lt", 1, {"score": 1, "confidence": 0}, False),
        (CHOICE, "in", ("a",), {"choice": "a", "confidence": 0.6}, True),
        (CHOICE, "not_in", ("a",), {"choice": "a", "confidence": 0.6}, False),
        (CHOICE, "not_in", ("a",), {"choice": "b", "confidence": 0.59}, None),
        (CHOICE, "confidence_lt", 0.6, {"choice": "b", "confidence": 0.59}, True),
    ],
)
def test_condition_at_its_edge(decision, op, value, answer, truth):
    assert decision_truth(Condition("d", op, value), decision, answer) is truth


@pytest.mark.parametrize(
    ("deny", "ask", "allow", "otherwise", "verdict"),
    [
        (False, False, False, "allow", "allow"),
        (True, True, True, "allow", "deny"),
        (True, None, None, "allow", "deny"),
        (None, False, True, "allow", "ask"),
        (None, True, False, "allow", "ask"),
        (False, False, None, "allow", "allow"),
        (False, False, True, "deny", "allow"),
        (False, False, None, "deny", "ask"),
        (None, False, False, "deny", "deny"),
    ],
)
def test_on_unknown_is_clamped_to_the_possible_verdicts(deny, ask, allow, otherwise, verdict):
    truths = {"allow": allow, "ask": ask, "deny": deny}
    program = Program("p", rules={id: Rule(id, (), id) for id in truths}, otherwise=otherwise)
    assert verdict_of(program, truths) == verdict


def test_last_verdict_holds_however_unknown_patterns_turn_out():
    rng, checked = random.Random(1), 0
    for _ in range(1500):
        program = random_program(rng)
        matches, answers = random_matches(rng, program), random_answers(rng, program)
        if verdict_of(program, rule_truths(program, matches, answers)) != program.verdicts[-1]:
            continue
        unknown = [id for id, truth in matches.items() if truth is None]
        checked += bool(unknown)
        for truths in itertools.product([True, False], repeat=len(unknown)):
            known = matches | dict(zip(unknown, truths, strict=True))
            assert verdict_of(program, rule_truths(program, known, answers)) == program.verdicts[-1]
    assert checked > 50


@pytest.mark.parametrize(("match", "truth"), [(True, False), (False, True), (None, None)])
def test_pattern_that_must_not_match(match, truth):
    rule = Rule("r", ((Condition("p", "is", False),),), "deny")
    assert rule_truths(Program("p", rules={"r": rule}), {"p": match}, {}) == {"r": truth}


def test_unknown_rule_is_closed_by_a_true_one_with_its_verdict():
    program = Program("p", rules={id: Rule(id, (), "ask") for id in "ab"})
    assert open_rules(program, {"a": True, "b": None}) == []


def test_without_on_unknown_the_strictest_possible_verdict_holds():
    program = Program("p", rules={"r": Rule("r", (), "deny")}, on_unknown=None)
    assert verdict_of(program, {"r": None}) == "deny"


@pytest.mark.parametrize(
    ("urgent", "billing", "technical", "verdict"),
    [
        (False, None, None, "human"),
        (False, None, False, "human"),
        (False, None, True, "human"),
        (False, True, None, "billing"),
        (False, False, False, "other"),
        (None, True, False, "human"),
        (True, None, None, "urgent"),
    ],
)
def test_always_is_given_when_two_verdicts_are_possible(urgent, billing, technical, verdict):
    truths = {"urgent": urgent, "billing": billing, "technical": technical}
    program = Program(
        "p",
        rules={id: Rule(id, (), id) for id in truths},
        verdicts=("urgent", "human", "billing", "technical", "other"),
        otherwise="other",
        on_unknown="human",
        unknown_always=True,
    )
    assert verdict_of(program, truths) == verdict
