"""The one definition of evaluation: which questions to ask, and what the answers mean."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from jevc.program.logic import (
    Answers,
    Matches,
    banded,
    open_rules,
    rule_truth,
    rule_truths,
    true_rules,
    verdict_of,
)
from jevc.program.model import DEFAULT_CONFIDENCE_FLOOR, Decision, Program, Rule, Truth
from jevc.program.state import has_path
from jevc.wire.answers import Answer, checked_answer


class Conclusion(NamedTuple):
    """What the rules make of one subject. `Result` says what its fields mean."""

    verdict: str | None
    rules: tuple[str, ...]
    reason: str | None
    advisories: tuple[str, ...]
    matches: Matches
    answers: Answers  # those that were needed, checked
    truths: Mapping[str, Truth]  # by rule id
    model: str | None = None
    usage: Mapping[str, int | None] | None = None


def unanswerable(program: Program, state: object) -> set[str]:
    """The decisions for which the state has none of the fields that they name."""
    ids = set()
    for id, decision in program.decisions.items():
        if decision.needs and not any(has_path(state, path) for path in decision.needs):
            ids.add(id)
    return ids


def to_ask(program: Program, matches: Matches, skipped: Collection[str] = ()) -> list[str]:
    """The decisions that the verdict or the decoded value still depends on, less `skipped`."""
    named = set()
    for rule in open_rules(program, rule_truths(program, matches, {})):
        named.update(rule.evidence)
    ids = []
    for id, decision in program.decisions.items():
        is_output = decision.mapped or not program.rules
        if (is_output or id in named) and id not in skipped:
            ids.append(id)
    return ids


def to_ask_as_well(
    program: Program, matches: Matches, asked: Collection[str], skipped: Collection[str]
) -> list[str]:
    """The further decisions that only advisory rules wait for. No verdict fails for their lack."""
    named = set()
    for rule in program.rules.values():
        if rule.advisory and rule_truth(program, rule, matches, {}) is None:
            named.update(rule.evidence)
    named.difference_update(asked, skipped)
    return [id for id in program.decisions if id in named]


def conclude(
    program: Program, matches: Matches, answers: Mapping[str, Any], skipped: Collection[str] = ()
) -> Conclusion:
    """From wire `answers`. Raises AnswerError unless each one in `to_ask` is sound."""
    asked = {}
    for id in to_ask(program, matches, skipped):
        asked[id] = checked_answer(id, program.decisions[id].question, answers)
    for id in to_ask_as_well(program, matches, asked, skipped):
        if id in answers:
            asked[id] = checked_answer(id, program.decisions[id].question, answers)
    truths = rule_truths(program, matches, asked)
    verdict = verdict_of(program, truths)
    deciding, reason = _deciding_rules(program, truths, verdict)
    return Conclusion(
        verdict=verdict,
        rules=tuple(rule.id for rule in deciding),
        reason=reason,
        advisories=tuple(id for id, rule in program.rules.items() if rule.advisory and truths[id]),
        matches=matches,
        answers=asked,
        truths=truths,
    )


def is_uncertain(decision: Decision, answer: Answer) -> bool:
    if decision.kind == "noul":
        return banded(decision, answer["noul"]) is None
    floor = decision.below_confidence
    return bool(answer["confidence"] < (DEFAULT_CONFIDENCE_FLOOR if floor is None else floor))


def _deciding_rules(
    program: Program, truths: Mapping[str, Truth], verdict: str | None
) -> tuple[list[Rule], str | None]:
    """The true rules that give the verdict, or else the open ones, and the reason to show."""
    holding = true_rules(program, truths)
    deciding = [rule for rule in holding if rule.then == verdict]
    is_by_default = not holding and verdict in (None, program.otherwise)
    if deciding or is_by_default:
        return deciding, _reason(deciding)
    deciding = open_rules(program, truths)
    return deciding, f"Cannot tell whether this applies: {_reason(deciding)}"


def _reason(rules: list[Rule]) -> str | None:
    return " ".join(dict.fromkeys(rule.explanation for rule in rules)) or None
