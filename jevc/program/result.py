"""What `jevc.evaluate` returns: a conclusion, with all that an application may want of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from jevc.program.evaluation import Conclusion, is_uncertain
from jevc.program.logic import Answers, banded
from jevc.program.model import Decision, Program, Truth
from jevc.wire.answers import Answer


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


def result_of(program: Program, conclusion: Conclusion) -> Result:
    decisions = _decision_results(program, conclusion.answers, conclusion.truths)
    value = None
    if program.decoder is not None:
        from jevc.program.decoding import decode

        value = decode(program, conclusion.answers)
    return Result(
        verdict=conclusion.verdict,
        rules=conclusion.rules,
        reason=conclusion.reason,
        escalate=any(result.uncertain for result in decisions.values()),
        decisions=decisions,
        matches=dict(conclusion.matches),
        value=value,
        advisories=conclusion.advisories,
        model=conclusion.model,
        usage=conclusion.usage,
    )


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
