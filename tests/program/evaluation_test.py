import random

import pytest

from jevc.errors import AnswerError
from jevc.program.evaluation import conclude, to_ask, unanswerable
from jevc.program.logic import rule_truths, verdict_of
from jevc.program.model import Citation, Condition, Decision, Pattern, Program, Rule
from jevc.program.result import DecisionResult, result_of
from jevc.program.state import value_at
from tests.support.programs import random_answers, random_matches, random_program


def result_for(program, matches, answers, skipped=()):
    return result_of(program, conclude(program, matches, answers, skipped))


def when(**truths):
    return (tuple(Condition(id, "is", truth) for id, truth in truths.items()),)


PROGRAM = Program(
    "p",
    patterns={id: Pattern(id, tool=("Write",)) for id in ("edits", "in_tests")},
    decisions={
        "secret": Decision("secret", "noul", "Is `content` secret?", needs=("content", "a.b")),
        "risky": Decision("risky", "noul", "Is it risky?"),
    },
    rules={
        "no_secrets": Rule(
            "no_secrets",
            when(edits=True, secret=True),
            "deny",
            unless=when(in_tests=True),
            sources=(Citation("AGENTS.md", "Keep secrets out."),),
        ),
        "risky": Rule("risky", when(risky=True), "ask", reason="Ask first."),
    },
)
EDITS = {"edits": True, "in_tests": False}


def nouls(**values):
    return {id: {"type": "noul", "noul": value} for id, value in values.items()}


def test_only_open_rules_are_asked_about():
    assert to_ask(PROGRAM, EDITS) == ["secret", "risky"]
    assert to_ask(PROGRAM, EDITS | {"edits": False}) == ["risky"]
    assert to_ask(PROGRAM, EDITS | {"in_tests": True}) == ["risky"]
    assert to_ask(PROGRAM, EDITS, skipped={"secret"}) == ["risky"]


def test_mapped_decision_is_always_asked():
    decisions = {id: each._replace(mapped=True) for id, each in PROGRAM.decisions.items()}
    matches = EDITS | {"edits": False}
    assert to_ask(PROGRAM._replace(decisions=decisions), matches) == ["secret", "risky"]


@pytest.mark.parametrize(
    ("secret", "risky", "verdict", "rules", "reason", "escalate"),
    [
        (0.9, 0.9, "deny", ("no_secrets",), "Keep secrets out.", False),
        (0.9, 0.5, "deny", ("no_secrets",), "Keep secrets out.", True),
        (0.5, 0.9, "ask", ("risky",), "Ask first.", True),
        (
            0.5,
            0,
            "ask",
            ("no_secrets",),
            "Cannot tell whether this applies: Keep secrets out.",
            True,
        ),
        (0.1, 0.1, "allow", (), None, False),
    ],
)
def test_result_says_why(secret, risky, verdict, rules, reason, escalate):
    result = result_for(PROGRAM, EDITS, nouls(secret=secret, risky=risky))
    assert (result.verdict, result.rules, result.reason) == (verdict, rules, reason)
    assert result.escalate is escalate
    assert result.decisions["secret"].fired is (secret == 0.9)
    assert result.decisions["secret"].uncertain is (secret == 0.5)


@pytest.mark.parametrize(("choice", "noul", "fired"), [("a", 0.9, True), ("b", 0.1, False)])
def test_each_decision_says_whether_it_fired(choice, noul, fired):
    """A choice fires when a true rule names it; a noul, when it is a yes."""
    options = {"a": None, "b": None}
    decisions = {id: Decision(id, "choice", "Which?", options) for id in ("named", "shorthand")}
    decisions |= {id: Decision(id, "noul", "Is it?") for id in ("alone", "unused")}
    rules = [
        Rule("r", ((Condition("named", "in", ("a",)),),), "deny"),
        Rule("shorthand", ((Condition("shorthand", "in", ("a",)),),), "deny"),
        Rule("never", when(alone=True), "deny", unless=when(alone=True)),
    ]
    program = PROGRAM._replace(decisions=decisions, rules={rule.id: rule for rule in rules})
    chosen = {"choice": choice, "confidence": 1}
    result = result_for(program, EDITS, {"named": chosen, "shorthand": chosen} | nouls(alone=noul))
    assert [each.fired for each in result.decisions.values()] == [fired, fired, fired, False]
    assert result.decisions["alone"].answer["noul"] == noul
    assert result.decisions["unused"] == DecisionResult(None, fired=False, uncertain=False)
    assert (result.matches, result.value) == (EDITS, None)


def test_program_with_no_rules_asks_all_and_has_no_verdict():
    program = PROGRAM._replace(rules={})
    assert to_ask(program, EDITS) == ["secret", "risky"]
    result = result_for(program, EDITS, nouls(secret=0.9, risky=0.1))
    assert (result.verdict, result.rules, result.reason) == (None, (), None)


@pytest.mark.parametrize(
    ("floor", "confidence", "uncertain"), [(None, 0.49, True), (None, 0.5, False), (0, 0, False)]
)
def test_confidence_floor(floor, confidence, uncertain):
    decision = Decision("d", "score", "How?", ["low", "high"], below_confidence=floor)
    answers = {"d": {"score": 1, "confidence": confidence}}
    assert result_for(Program("p", decisions={"d": decision}), {}, answers).escalate is uncertain


def test_missing_answer_raises_even_when_the_others_decide():
    with pytest.raises(AnswerError, match="`risky` is missing"):
        result_for(PROGRAM, EDITS, nouls(secret=0.9))


def test_skipped_decision_is_unknown_whatever_answer_is_given():
    result = result_for(PROGRAM, EDITS, nouls(secret=0, risky=0), skipped={"secret"})
    assert (result.verdict, result.decisions["secret"].answer) == ("ask", None)


def test_one_named_field_makes_a_decision_answerable():
    assert unanswerable(PROGRAM, {"content": ""}) == unanswerable(PROGRAM, {"a": {"b": 0}}) == set()
    assert unanswerable(PROGRAM, {"content": None, "a": {}}) == {"secret"}


@pytest.mark.parametrize(
    ("path", "value"),
    [("a[1].b", 0), ("a.length", 2), ("a[0].length", 3), ("a[2]", None), ("a.b", None)],
)
def test_value_at_a_path(path, value):
    assert value_at({"a": ["abc", {"b": 0}]}, path) == value


def test_skipping_questions_never_changes_a_verdict():
    rng, saved = random.Random(0), 0
    for _ in range(2000):
        program = random_program(rng)
        matches, answers = random_matches(rng, program), random_answers(rng, program)
        asked = {id: answers[id] for id in to_ask(program, matches)}
        saved += len(asked) < len(answers)
        in_full = verdict_of(program, rule_truths(program, matches, answers))
        assert result_for(program, matches, asked).verdict == in_full
    assert saved > 500


def test_order_of_rules_means_nothing():
    rng = random.Random(2)
    for _ in range(500):
        program = random_program(rng)
        given = random_matches(rng, program), random_answers(rng, program)
        first = result_for(program, *given)
        second = result_for(program._replace(rules=dict(reversed(program.rules.items()))), *given)
        assert (first.verdict, set(first.rules)) == (second.verdict, set(second.rules))
        assert (first.reason is None) == (not first.rules)
