"""The one definition of evaluation: which questions to ask, and what the answers mean."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from jevc.program.logic import Matches, banded, open_rules, rule_truths, verdict_of
from jevc.program.model import DEFAULT_CONFIDENCE_FLOOR, Decision, Program, Rule, Truth
from jevc.program.state import has_path
from jevc.wire.answers import Answer, checked_answer


@dataclass(frozen=True)
class DecisionResult:
    answer: Mapping[str, Any] | None  # in wire form; None if the question was not asked
    fired: bool
    uncertain: bool


@dataclass(frozen=True)
class Result:
    verdict: str | None  # None for a program with no rules
    rules: tuple[str, ...]  # those that gave the verdict: true ones, or else open ones
    reason: str | None
    escalate: bool
    decisions: Mapping[str, DecisionResult]
    matches: Mapping[str, bool | None]  # by pattern id; None is unknown
    value: Any = None  # a schema's decoded instance


def unanswerable(program: Program, state: object) -> set[str]:
    """The decisions for which the state has none of the fields that they name."""
    return {
        id
        for id, decision in program.decisions.items()
        if decision.needs and not any(has_path(state, path) for path in decision.needs)
    }


def to_ask(program: Program, matches: Matches, skipped: Collection[str] = ()) -> list[str]:
    """The decisions that the verdict or the decoded value still depends on, less `skipped`."""
    still_open = open_rules(program, rule_truths(program, matches, {}))
    named = {id for rule in still_open for id in rule.evidence}
    return [
        id
        for id, decision in program.decisions.items()
        if (id in named or decision.mapped or not program.rules) and id not in skipped
    ]


def conclude(
    program: Program, matches: Matches, answers: Mapping[str, Any], skipped: Collection[str] = ()
) -> Result:
    """The result from wire `answers`. Raises AnswerError unless each one in `to_ask` is sound."""
    asked = {
        id: checked_answer(id, program.decisions[id].question, answers)
        for id in to_ask(program, matches, skipped)
    }
    truths = rule_truths(program, matches, asked)
    verdict = verdict_of(program, truths)
    true_rules = [rule for id, rule in program.rules.items() if truths[id]]
    deciding = [rule for rule in true_rules if rule.then == verdict]
    reason = _reason(deciding)
    if not deciding and (true_rules or verdict not in (None, program.otherwise)):
        deciding = open_rules(program, truths)
        reason = f"Cannot tell whether this applies: {_reason(deciding)}"
    in_true_rules = {c.id for rule in true_rules for clause in rule.when for c in clause}
    decisions = {
        id: _decision_result(decision, asked.get(id), truths, id in in_true_rules)
        for id, decision in program.decisions.items()
    }
    value = None
    if program.decoder is not None:
        from jevc.program.decoding import decode

        value = decode(program, asked)
    return Result(
        verdict=verdict,
        rules=tuple(rule.id for rule in deciding),
        reason=reason,
        escalate=any(result.uncertain for result in decisions.values()),
        decisions=decisions,
        matches=dict(matches),
        value=value,
    )


def is_uncertain(decision: Decision, answer: Answer) -> bool:
    if decision.kind == "noul":
        return banded(decision, answer["noul"]) is None
    floor = decision.below_confidence
    return bool(answer["confidence"] < (DEFAULT_CONFIDENCE_FLOOR if floor is None else floor))


def _decision_result(
    decision: Decision, answer: Answer | None, truths: Mapping[str, Truth], in_true_rule: bool
) -> DecisionResult:
    if answer is None:
        return DecisionResult(None, fired=False, uncertain=False)
    fired: Truth = in_true_rule
    if decision.id in truths:  # the shorthand: a rule of the same id
        fired = truths[decision.id]
    elif decision.kind == "noul":
        fired = banded(decision, answer["noul"])
    return DecisionResult(answer, bool(fired), is_uncertain(decision, answer))


def _reason(rules: list[Rule]) -> str | None:
    return " ".join(dict.fromkeys(rule.explanation for rule in rules)) or None
