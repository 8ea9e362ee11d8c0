"""Cuts the answers to a question into cells that no test can tell apart, and picks one of each.

The first cell is the answer at rest: a noul or a score of 0, the first option, full confidence.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby, pairwise, product
from typing import Any

from jevc.program.logic import COMPARE
from jevc.program.model import Condition, Decision
from jevc.wire.answers import Answer

Use = tuple[Decision, Sequence[Condition]]  # a question under one id, and the tests on that id
_Test = tuple[str, Any]  # an op and its value


def answer_cells(uses: Sequence[Use], spend: Callable[[int], None]) -> list[Answer]:
    """One answer for each cell. A noul's come in rising order."""
    decisions = [decision for decision, _ in uses]
    kind = decisions[0].kind
    tests: set[_Test] = set()
    for _, conditions in uses:
        tests |= {(condition.op, condition.value) for condition in conditions}
    cuts = {test for test in tests if test[0] in COMPARE}
    spend(2 * len(tests) ** 2)
    if kind == "noul":
        return [{"type": kind, kind: noul} for noul in _numbers(cuts | _band_cuts(uses), 0, 1)]
    values = _levels(decisions, cuts) if kind == "score" else _options(decisions, tests)
    confidences = _confidences(decisions, tests)
    spend(4 * len(confidences) * len(values) * len(tests))
    return [
        {"type": kind, kind: value, "confidence": confidence}
        for confidence, value in product(confidences, values)
    ]


def _band_cuts(uses: Sequence[Use]) -> set[_Test]:
    cuts = set()
    for decision, conditions in uses:
        if any(condition.op == "is" for condition in conditions):
            cuts |= {("lte", decision.band[0]), ("gte", decision.band[1])}
    return cuts


def _levels(scores: Sequence[Decision], cuts: set[_Test]) -> Sequence[float | str]:
    return _numbers(cuts, 0, min(len(score.criteria) for score in scores) - 1)


def _options(choices: Sequence[Decision], tests: set[_Test]) -> Sequence[float | str]:
    groups = [options for op, options in tests if op in ("in", "not_in")]
    alike: dict[tuple[bool, ...], str] = {}
    for option in shared_options(choices):
        alike.setdefault(tuple(option in group for group in groups), option)
    return list(alike.values())


def _confidences(decisions: Sequence[Decision], tests: set[_Test]) -> list[float]:
    cuts = {(op.removeprefix("confidence_"), at) for op, at in tests if "confidence" in op}
    for decision in decisions:
        if decision.below_confidence is not None:
            cuts.add(("lt", decision.below_confidence))
    return _numbers(cuts, 1, 0)


def shared_options(choices: Sequence[Decision]) -> list[str]:
    shared = set.intersection(*(set(choice.criteria) for choice in choices))
    return [name for name in choices[-1].criteria if name in shared]


def _numbers(cuts: Collection[tuple[str, float]], rest: float, end: float) -> list[float]:
    """A number from each stretch between `rest` and `end` on which all the `cuts` agree."""
    low, high = sorted((rest, end))
    points = sorted({low, high, *(at for _, at in cuts if low < at < high)})
    between = (_between(below, above) for below, above in pairwise(points))
    numbers = sorted({*points, *between}, reverse=rest > end)
    stretches = groupby(numbers, lambda number: [COMPARE[op](number, at) for op, at in cuts])
    picked = [_plainest(list(stretch), points) for _, stretch in stretches]
    return [rest, *picked[1:]]


def _between(below: float, above: float) -> float:
    """A short number between the two, or one of them if no float lies between."""
    middle = (below + above) / 2
    rounded = (round(middle, digits) for digits in range(17))
    return next((number for number in rounded if below < number < above), middle)


def _plainest(numbers: list[float], points: list[float]) -> float:
    return min(numbers, key=lambda number: (len(repr(float(number))), number in points))
