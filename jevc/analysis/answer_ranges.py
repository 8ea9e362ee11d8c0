"""Cuts the answers to a question into cells that no test can tell apart, and picks one of each.

The first cell is the answer at rest: a noul or a score of 0, the first option, full confidence.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby, pairwise

from jevc.program.logic import COMPARE
from jevc.program.model import Condition, Decision
from jevc.wire.answers import Answer

Use = tuple[Decision, Sequence[Condition]]  # a question under one id, and the tests on that id


def answer_cells(uses: Sequence[Use], spend: Callable[[int], None]) -> list[Answer]:
    """One answer for each cell. A noul's come in rising order."""
    kind = uses[0][0].kind
    tests = {(c.op, c.value) for _, conditions in uses for c in conditions}
    cuts = {test for test in tests if test[0] in COMPARE}
    spend(2 * len(tests) ** 2)
    if kind == "noul":
        for decision, conditions in uses:
            if any(condition.op == "is" for condition in conditions):
                cuts |= {("lte", decision.band[0]), ("gte", decision.band[1])}
        return [{"type": kind, kind: noul} for noul in _numbers(cuts, 0, 1)]

    floors = {(op.removeprefix("confidence_"), at) for op, at in tests if "confidence" in op}
    floors |= {("lt", d.below_confidence) for d, _ in uses if d.below_confidence is not None}
    confidences = _numbers(floors, 1, 0)
    values: Sequence[float | str]
    if kind == "score":
        values = _numbers(cuts, 0, min(len(decision.criteria) for decision, _ in uses) - 1)
    else:
        groups = [options for op, options in tests if op in ("in", "not_in")]
        alike: dict[tuple[bool, ...], str] = {}
        for option in shared_options([decision for decision, _ in uses]):
            alike.setdefault(tuple(option in group for group in groups), option)
        values = list(alike.values())
    spend(4 * len(confidences) * len(values) * len(tests))
    return [{"type": kind, kind: v, "confidence": c} for c in confidences for v in values]


def shared_options(choices: Sequence[Decision]) -> list[str]:
    return [name for name in choices[-1].criteria if all(name in c.criteria for c in choices)]


def _numbers(cuts: Collection[tuple[str, float]], rest: float, end: float) -> list[float]:
    """A number from each stretch between `rest` and `end` on which all the `cuts` agree."""
    low, high = sorted((rest, end))
    points = sorted({low, high, *(at for _, at in cuts if low < at < high)})
    between = (_between(below, above) for below, above in pairwise(points))
    numbers = sorted({*points, *between}, reverse=rest > end)
    stretches = groupby(numbers, lambda number: [COMPARE[op](number, at) for op, at in cuts])
    return [rest, *[_plainest(list(stretch), points) for _, stretch in stretches][1:]]


def _between(below: float, above: float) -> float:
    """A short number between the two, or one of them if no float lies between."""
    middle = (below + above) / 2
    rounded = (round(middle, digits) for digits in range(17))
    return next((number for number in rounded if below < number < above), middle)


def _plainest(numbers: list[float], points: list[float]) -> float:
    return min(numbers, key=lambda number: (len(repr(float(number))), number in points))
