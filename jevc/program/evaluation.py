"""The one definition of evaluation: which questions to ask, and what the answers mean."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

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
    advisories: tuple[str, ...] = ()  # the advisory rules that hold
    model: str | None = None  # the one that answered, as its server names it; None with no call
    usage: Mapping[str, int | None] | None = None  # the call's input_tokens and output_tokens

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data."""
        data: dict[str, Any] = _plain(self)
        return data


def _plain(value: Any) -> Any:
    if isinstance(value, Result | DecisionResult):
        value = vars(value)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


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
) -> Result:
    """The result from wire `answers`. Raises AnswerError unless each one in `to_ask` is sound."""
    asked = {}
    for id in to_ask(program, matches, skipped):
        asked[id] = checked_answer(id, program.decisions[id].question, answers)
    for id in to_ask_as_well(program, matches, asked, skipped):
        if id in answers:
            asked[id] = checked_answer(id, program.decisions[id].question, answers)
    truths = rule_truths(program, matches, asked)
    verdict = verdict_of(program, truths)
    deciding, reason = _deciding_rules(program, truths, verdict)
    decisions = _decision_results(program, asked, truths)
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
        advisories=tuple(id for id, rule in program.rules.items() if rule.advisory and truths[id]),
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


def _decision_results(
    program: Program, answers: Answers, truths: Mapping[str, Truth]
) -> dict[str, DecisionResult]:
    in_true_rules: set[str] = set()
    for id, rule in program.rules.items():
        if truths[id]:
            in_true_rules.update(condition.id for condition in chain(*rule.when))
    return {
        id: _decision_result(decision, answers.get(id), truths, id in in_true_rules)
        for id, decision in program.decisions.items()
    }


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
