"""The thresholds that the labelled answers would support. Nothing here changes a spec."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from jevc.cases.expect import tidy
from jevc.program.answers import Label, prediction
from jevc.program.model import Decision
from jevc.wire.answers import Answer

_ACCURACY_GOALS = (0.9, 0.95)
_FEWEST = 10  # cases; a threshold fitted to fewer says nothing


class Suggestion(NamedTuple):
    setting: dict[str, Any]  # as a spec writes it
    decided: int  # the cases that it does not leave unknown
    right: int  # of those
    level: int | None = None  # for a score: right means on the label's side of this level


def suggestions(decision: Decision, labelled: Sequence[tuple[Answer, Label]]) -> list[Suggestion]:
    if len(labelled) < _FEWEST or len({label for _, label in labelled}) < 2:
        return []
    if decision.kind == "noul":
        points = [(tidy(answer["noul"]), bool(label)) for answer, label in labelled]
        return [*_best_cut(points), *_errorless_band(points)]
    found = list(_confidence_floors(decision, labelled))
    if decision.kind == "score":
        found += _level_cuts(decision, labelled)
    return found


def _level_cuts(
    decision: Decision, labelled: Sequence[tuple[Answer, Label]]
) -> Iterator[Suggestion]:
    for level in range(1, len(decision.criteria)):
        points = [(tidy(answer["score"]), int(label) >= level) for answer, label in labelled]
        for cut in _best_cut(points):
            setting = {"gte": tidy(cut.setting["gte"] + decision.offset)}
            yield cut._replace(setting=setting, level=level)


def _best_cut(points: Sequence[tuple[float, bool]]) -> Iterator[Suggestion]:
    """The `gte` with the fewest mistakes, in the middle of the widest such gap between answers."""
    counts = Counter(points)
    right = len([value for value, truth in points if truth])
    if right in (0, len(points)):
        return
    cuts = []
    for low, high in pairwise(sorted({value for value, _ in points})):
        right += counts[low, False] - counts[low, True]
        cuts.append((right, high - low, low, high))
    if cuts:
        right, _, low, high = max(cuts)
        yield Suggestion({"gte": _between(low, high)}, len(points), right)


def _errorless_band(points: Sequence[tuple[float, bool]]) -> Iterator[Suggestion]:
    """Where true and false cases overlap: the narrowest band that holds all of the overlap."""
    lowest_true = min(value for value, truth in points if truth)
    highest_false = max(value for value, truth in points if not truth)
    below = [value for value, _ in points if value < lowest_true]
    above = [value for value, _ in points if value > highest_false]
    if lowest_true <= highest_false and below and above:
        band = [_between(max(below), lowest_true), _between(highest_false, min(above))]
        yield Suggestion({"band": band}, len(below) + len(above), len(below) + len(above))


def _confidence_floors(
    decision: Decision, labelled: Sequence[tuple[Answer, Label]]
) -> Iterator[Suggestion]:
    """For each goal that the decision misses: the lowest floor above which it is met."""
    counts = Counter(
        (tidy(answer["confidence"]), prediction(decision, answer)[0] == label)
        for answer, label in labelled
    )
    values = sorted({value for value, _ in counts}, reverse=True)
    floors = []
    decided = right = 0
    for high, low in pairwise(values):
        right += counts[high, True]
        decided += counts[high, True] + counts[high, False]
        if decided >= _FEWEST:
            floors.append(Suggestion({"below_confidence": _between(low, high)}, decided, right))
    accuracy = (right + counts[values[-1], True]) / len(labelled)
    found = []
    for goal in _ACCURACY_GOALS:
        enough = [floor for floor in floors if floor.right / floor.decided >= goal]
        if accuracy < goal and enough and enough[-1] not in found:
            found.append(enough[-1])
    yield from found


def _between(low: float, high: float) -> float:
    """A short number near the middle."""
    middle = (low + high) / 2
    candidates = (round(middle, digits) for digits in range(2, 13))
    return next((number for number in candidates if low < number < high), middle)
