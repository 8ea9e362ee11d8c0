"""Verdicts that the model's drift between identical calls could change."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, product

from jevc.cases.expect import tidy
from jevc.cases.replay import Replayed, Subject
from jevc.findings.catalog.cases import FRAGILE_VERDICT
from jevc.findings.model import Finding
from jevc.program.answers import answer_text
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

    def variants(subject: Subject) -> dict[str, list[Answer]]:
        found = {}
        for id in subject.asked:
            nearby = _variants(
                program.decisions[id], conditions[id], edges[id], subject.answers[id]
            )
            if len(nearby) > 1:
                found[id] = nearby
        return found

    for replayed in cases:
        if replayed.case.verdict is None or replayed.case.is_row:
            continue
        for subject in replayed.subjects:
            finding = _first_flip(program, replayed, subject, variants(subject))
            if finding:
                yield finding
                break


def _first_flip(
    program: Program, replayed: Replayed, subject: Subject, variants: dict[str, list[Answer]]
) -> Finding | None:
    case = replayed.case
    for moved in _moves(variants):
        by_key = {subject.keys[id]: answer for id, answer in moved.items()}
        verdict = replayed.with_answers(by_key).verdict(program)
        if verdict == case.verdict:
            continue
        drifts = []
        for id, answer in moved.items():
            before = answer_text(program.decisions[id], subject.answers[id])
            after = answer_text(program.decisions[id], answer)
            drifts.append(f"`{id}` drifts from {before} to {after}")
        cause = " and ".join(drifts)
        message = f"`{case.id}` turns from `{case.verdict}` to `{verdict}` if {cause}"
        help = "move the threshold away from this answer, or sharpen the question"
        return FRAGILE_VERDICT.at(case.locate("verdict"), message, help, next(iter(moved)))
    return None


def _moves(variants: dict[str, list[Answer]]) -> Iterator[dict[str, Answer]]:
    for id, answers in variants.items():
        for answer in answers[1:]:
            yield {id: answer}
    if len(variants) < 2:
        return
    # From the far end, so that the moves of all answers at once are among those tried.
    combinations = product(*map(reversed, variants.values()))
    for picked in islice(combinations, _MOST_COMBINATIONS):
        pairs = zip(variants, picked, strict=True)
        yield {id: answer for id, answer in pairs if answer is not variants[id][0]}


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
        points = _points_near(answer[field], DRIFT[field], most, values)
        for variant in list(nearby):
            nearby += [{**variant, field: point} for point in points]
    if len(nearby) == 1:
        return nearby
    by_truths: dict[tuple[bool | None, ...], Answer] = {}
    for variant in nearby:
        truths = tuple(decision_truth(condition, decision, variant) for condition in conditions)
        by_truths.setdefault(truths, variant)
    return list(by_truths.values())


def _points_near(value: float, drift: float, most: float, edges: list[float]) -> list[float]:
    """A point on, and on each side of, every edge within the drift of `value`."""
    low = max(0, tidy(value - drift))
    high = min(most, tidy(value + drift))
    inside = [edge for edge in edges if low <= edge <= high]
    if not inside:
        return []
    points = [low, *inside, high]
    return points + [tidy((below + above) / 2) for below, above in pairwise(points)]
