"""Verdicts that the model's drift between identical calls could change."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, product

from jevc.cases.assertions import described
from jevc.cases.expect import tidy
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import FRAGILE_VERDICT
from jevc.findings.model import Finding
from jevc.program.logic import decision_truth
from jevc.program.model import Condition, Decision, Program
from jevc.wire.answers import Answer

DRIFT = {"noul": 0.02, "score": 0.08, "confidence": 0.08}
_MOST_COMBINATIONS = 256  # of several answers that move at once; single moves are all tried


def conditions_by_decision(program: Program) -> dict[str, list[Condition]]:
    found: dict[str, list[Condition]] = {id: [] for id in program.decisions}
    for rule in program.rules.values():
        for condition in rule.conditions:
            if condition.id in found:
                found[condition.id].append(condition)
    return found


def thresholds(decision: Decision, conditions: Iterable[Condition]) -> dict[str, list[float]]:
    """The values at which a test can change, by the field of the answer."""
    found: dict[str, set[float]] = {}
    if decision.below_confidence is not None:
        found["confidence"] = {decision.below_confidence}
    for condition in conditions:
        if condition.op == "is":
            found.setdefault("noul", set()).update(decision.band)
        elif condition.op not in ("in", "not_in"):
            field = "confidence" if condition.op.startswith("confidence") else decision.kind
            found.setdefault(field, set()).add(condition.value)
    return {field: sorted(values) for field, values in found.items()}


def fragile_verdicts(program: Program, cases: Iterable[Replayed]) -> Iterator[Finding]:
    """`cases` have passed."""
    conditions = conditions_by_decision(program)
    edges = {id: thresholds(program.decisions[id], found) for id, found in conditions.items()}
    for each in cases:
        if each.case.verdict is None:
            continue
        variants = {
            id: _variants(program.decisions[id], conditions[id], edges[id], each.answers[id])
            for id in each.asked
        }
        for moved in _moves({id: found for id, found in variants.items() if len(found) > 1}):
            verdict = replace(each, answers={**each.answers, **moved}).verdict(program)
            if verdict != each.case.verdict:
                yield _finding(each, moved, verdict)
                break


def _moves(variants: dict[str, list[Answer]]) -> Iterator[dict[str, Answer]]:
    singles = ({id: answer} for id, found in variants.items() for answer in found[1:])
    # From the far end, so that the moves of all answers at once are among those tried.
    together = (
        {id: it for id, it in zip(variants, picked, strict=True) if it is not variants[id][0]}
        for picked in product(*map(reversed, variants.values()))
    )
    return chain(singles, islice(together, _MOST_COMBINATIONS if len(variants) > 1 else 0))


def _variants(
    decision: Decision,
    conditions: Sequence[Condition],
    edges: dict[str, list[float]],
    answer: Answer,
) -> list[Answer]:
    """The answer, then one for each other way in which its tests can come out."""
    nearby = [answer]
    if decision.kind == "choice":
        spread = answer["probabilities"]
        floor = tidy(spread[answer["choice"]] - DRIFT["confidence"])
        rivals = (name for name, p in spread.items() if name != answer["choice"] and p >= floor)
        nearby += [{**answer, "choice": name} for name in rivals]
    for field, values in edges.items():
        most = len(decision.criteria) - 1 if field == "score" else 1
        low = max(0, tidy(answer[field] - DRIFT[field]))
        high = min(most, tidy(answer[field] + DRIFT[field]))
        if inside := [value for value in values if low <= value <= high]:
            points = [low, *inside, high]
            points += [tidy((a + b) / 2) for a, b in pairwise(points)]
            nearby += [{**each, field: point} for each in nearby for point in points]
    if len(nearby) == 1:
        return nearby
    by_truths: dict[tuple[bool | None, ...], Answer] = {}
    for each in nearby:
        by_truths.setdefault(tuple(decision_truth(c, decision, each) for c in conditions), each)
    return list(by_truths.values())


def _finding(each: Replayed, moved: dict[str, Answer], verdict: str | None) -> Finding:
    case = each.case
    changes = " and ".join(
        f"`{id}` drifts from {described(each.answers[id])} to {described(answer)}"
        for id, answer in moved.items()
    )
    message = f"`{case.id}` turns from `{case.verdict}` to `{verdict}` if {changes}"
    help = "move the threshold away from this answer, or sharpen the question"
    return FRAGILE_VERDICT.at(case.locate("verdict"), message, help, next(iter(moved)))
