"""Three-valued (Kleene) logic over rules, and the verdict that follows from them."""

import operator
from collections.abc import Iterable, Mapping

from jevc.program.model import Clauses, Condition, Decision, Program, Rule, Truth
from jevc.wire.answers import Answer

Matches = Mapping[str, Truth]
Answers = Mapping[str, Answer]  # already checked; a decision that is absent is unknown

COMPARE = {"gte": operator.ge, "gt": operator.gt, "lte": operator.le, "lt": operator.lt}


def negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def all_of(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        if truth is None:
            result = None
    return result


def any_of(truths: Iterable[Truth]) -> Truth:
    return negate(all_of(map(negate, truths)))


def banded(decision: Decision, noul: float) -> Truth:
    low, high = decision.band
    if noul >= high:
        return True
    return False if noul <= low else None


def decision_truth(condition: Condition, decision: Decision, answer: Answer | None) -> Truth:
    op, value = condition.op, condition.value
    if answer is None:
        return None
    if op == "is":
        truth = banded(decision, answer["noul"])
        return truth if value else negate(truth)
    if op.startswith("confidence_"):
        return bool(COMPARE[op.removeprefix("confidence_")](answer["confidence"], value))
    if decision.below_confidence is not None and answer["confidence"] < decision.below_confidence:
        return None
    if decision.kind == "choice":
        return (answer["choice"] in value) == (op == "in")
    return bool(COMPARE[op](answer[decision.kind], value))


def pattern_truth(condition: Condition, match: Truth) -> Truth:
    truth = match if condition.value else negate(match)
    if truth is None and condition.op != "is":
        return condition.op == "maybe"
    return truth


def rule_truth(program: Program, rule: Rule, matches: Matches, answers: Answers) -> Truth:
    def condition_truth(condition: Condition) -> Truth:
        if decision := program.decisions.get(condition.id):
            return decision_truth(condition, decision, answers.get(condition.id))
        return pattern_truth(condition, matches[condition.id])

    def clauses_truth(clauses: Clauses) -> Truth:
        return any_of(all_of(map(condition_truth, clause)) for clause in clauses)

    return all_of((clauses_truth(rule.when), negate(clauses_truth(rule.unless))))


def rule_truths(program: Program, matches: Matches, answers: Answers) -> dict[str, Truth]:
    return {id: rule_truth(program, rule, matches, answers) for id, rule in program.rules.items()}


def true_rules(program: Program, truths: Mapping[str, Truth]) -> list[Rule]:
    """Advisory rules are left out, here and in all that decides a verdict."""
    return [rule for id, rule in program.rules.items() if truths[id] and not rule.advisory]


def best_true_verdict(program: Program, truths: Mapping[str, Truth]) -> str | None:
    return strictest(program, (rule.then for rule in true_rules(program, truths)))


def open_rules(program: Program, truths: Mapping[str, Truth]) -> list[Rule]:
    """The unknown rules that outrank every true one."""
    best = best_true_verdict(program, truths)
    limit = len(program.verdicts) if best is None else program.rank(best)
    unknown = [rule for id, rule in program.rules.items() if truths[id] is None]
    return [rule for rule in unknown if program.rank(rule.then) < limit and not rule.advisory]


def verdict_of(program: Program, truths: Mapping[str, Truth]) -> str | None:
    if not program.rules:
        return None
    still_open = [rule.then for rule in open_rules(program, truths)]
    return verdict_among(program, best_true_verdict(program, truths), still_open)


def verdict_among(program: Program, best_true: str | None, still_open: Iterable[str]) -> str:
    """`on_unknown`, clamped to the range of the verdicts that are still possible.

    With `always` it is not clamped, unless a true rule outranks it.
    """
    ranks = set(map(program.rank, (best_true or program.otherwise, *still_open)))
    wanted = program.rank(program.on_unknown) if program.on_unknown else 0
    is_outranked = best_true is not None and program.rank(best_true) < wanted
    if program.unknown_always and len(ranks) > 1 and not is_outranked:
        return program.verdicts[wanted]
    return program.verdicts[max(min(ranks), min(wanted, max(ranks)))]


def strictest(program: Program, verdicts: Iterable[str | None]) -> str | None:
    return min(filter(None, verdicts), key=program.rank, default=None)
