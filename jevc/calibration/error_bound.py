"""`eval --max-error`: the threshold that settles the most while its error is shown to be low.

The candidates are fixed before any label is seen, and each gets an exact binomial test. They share
the 5% risk equally, and one that passes hands its share on to the next looser one. That is Wiens's
fallback procedure: the chance that any threshold passes wrongly is at most 5%, so choosing among
those that pass costs nothing more.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from jevc.calibration.samples import settled_label
from jevc.calibration.significance import at_most
from jevc.program.answers import Label
from jevc.program.model import Decision
from jevc.wire.answers import Answer

RISK = 0.05
# In hundredths, the strictest first. A noul's band reaches from 1 less this, to this.
_CONFIDENCES = (99, 98, 95, 90, 85, 80, 75, 70, 60, 50, 40, 30, 20, 10, 0)
_BAND_TOPS = (99, 98, 97, 96, 95, 93, 90, 85, 80, 75, 70, 65, 60, 55, 51)
_MOST_LABELS = 1_000_000


class Candidate(NamedTuple):
    setting: dict[str, Any]  # as a spec writes it under `uncertain`
    settled: int
    wrong: int  # of those


class ErrorBound(NamedTuple):
    max_error: float
    chosen: Candidate | None
    more_labels: int | None = None  # with none chosen; None if more like these would not help
    fires: bool | None = None  # what must replace a threshold in `fires`, which moves the band


def error_bound(
    decision: Decision, labelled: Sequence[tuple[Answer, Label]], max_error: float
) -> ErrorBound:
    candidates = []
    for setting in _settings(decision):
        trial = decision._replace(**setting)
        outcomes = []
        for answer, label in labelled:
            settled = settled_label(trial, answer)
            if settled is not None:
                outcomes.append(settled == label)
        candidates.append(Candidate(setting, len(outcomes), outcomes.count(False)))
    chosen = loosest_passing(candidates, max_error)
    if chosen:
        return ErrorBound(max_error, chosen)
    return ErrorBound(max_error, None, _more_labels(candidates, len(labelled), max_error))


def loosest_passing(candidates: Sequence[Candidate], max_error: float) -> Candidate | None:
    chosen = None
    risk = 0.0
    for candidate in candidates:
        risk += RISK / len(candidates)
        if at_most(candidate.wrong, candidate.settled, max_error) <= risk:
            chosen = candidate
        else:
            risk = 0.0
    return chosen


def _settings(decision: Decision) -> list[dict[str, Any]]:
    if decision.kind == "noul":
        return [{"band": [(100 - top) / 100, top / 100]} for top in _BAND_TOPS]
    return [{"below_confidence": floor / 100} for floor in _CONFIDENCES]


def _more_labels(candidates: Sequence[Candidate], n: int, max_error: float) -> int | None:
    """An estimate: it supposes that new labels are settled and wrong as often as these."""

    def is_enough(more: int) -> bool:
        grown = []
        for setting, settled, wrong in candidates:
            total = n + more
            grown.append(Candidate(setting, settled * total // n, math.ceil(wrong * total / n)))
        return loosest_passing(grown, max_error) is not None

    if not n or not is_enough(_MOST_LABELS):
        return None
    return bisect_left(range(_MOST_LABELS), True, lo=1, key=is_enough)
