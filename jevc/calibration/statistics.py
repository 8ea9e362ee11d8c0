"""How right the answers are, and how well their probabilities say so."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from jevc.calibration.samples import Sample
from jevc.calibration.significance import Interval, Paired, paired, wilson
from jevc.program.answers import Label

BINS = 10


class Bin(NamedTuple):
    n: int
    mean_p: float
    accuracy: float


class ClassFigures(NamedTuple):
    n: int  # the cases with this label
    precision: float | None  # None if it was never said
    recall: float | None  # None if it is no case's label


class Baseline(NamedTuple):
    """On the cases that have a baseline's answer."""

    paired: Paired  # the program first
    cascade_accuracy: float


class Statistics(NamedTuple):
    n: int
    accuracy: float
    interval: Interval
    mean_p: float
    ece: float
    brier: float
    bins: tuple[Bin, ...]
    confusion: Mapping[tuple[Label, Label], int]  # by (label, said)
    escalated: float
    settled_accuracy: float | None  # None if all are escalated
    baseline: Baseline | None

    def of_class(self, name: Label) -> ClassFigures:
        labelled = said = 0
        for (label, answer), count in self.confusion.items():
            if label == name:
                labelled += count
            if answer == name:
                said += count
        right = self.confusion.get((name, name), 0)
        return ClassFigures(labelled, _share(right, said), _share(right, labelled))


class CurvePoint(NamedTuple):
    threshold: float  # the least sureness that is settled
    escalated: float
    settled_accuracy: float


def measure(samples: Sequence[Sample]) -> Statistics:
    """There must be at least one sample."""
    pairs = sorted((sample.p, float(sample.is_right)) for sample in samples)
    n, mean_p, accuracy = _bin(pairs)
    cuts = (pairs[index * n // BINS : (index + 1) * n // BINS] for index in range(BINS))
    bins = tuple(_bin(cut) for cut in cuts if cut)
    settled = [sample.settled == sample.label for sample in samples if sample.settled is not None]
    return Statistics(
        n,
        accuracy,
        wilson(accuracy, n),
        mean_p,
        ece=math.fsum(bin.n * abs(bin.mean_p - bin.accuracy) for bin in bins) / n,
        brier=math.fsum((p - outcome) ** 2 for p, outcome in pairs) / n,
        bins=bins,
        confusion=Counter((sample.label, sample.said) for sample in samples),
        escalated=(n - len(settled)) / n,
        settled_accuracy=_share(settled.count(True), len(settled)),
        baseline=_baseline([sample for sample in samples if sample.baseline is not None]),
    )


def escalation_curve(samples: Sequence[Sample]) -> list[CurvePoint]:
    """What each threshold would give, from the strictest to the one that escalates nothing."""
    points = []
    outcomes: Counter[bool] = Counter()
    surest_first = sorted(samples, key=lambda sample: -sample.sureness)
    for threshold, group in groupby(surest_first, key=lambda sample: sample.sureness):
        outcomes.update(sample.is_right for sample in group)
        settled = outcomes.total()
        points.append(CurvePoint(threshold, 1 - settled / len(samples), outcomes[True] / settled))
    return points


def _baseline(samples: Sequence[Sample]) -> Baseline | None:
    against = paired((sample.is_right, sample.baseline == sample.label) for sample in samples)
    if against is None:
        return None
    right = 0
    for sample in samples:
        answer = sample.baseline if sample.settled is None else sample.settled
        if answer == sample.label:
            right += 1
    return Baseline(against, right / len(samples))


def _bin(pairs: Sequence[tuple[float, float]]) -> Bin:
    n = len(pairs)
    return Bin(n, math.fsum(p for p, _ in pairs) / n, sum(outcome for _, outcome in pairs) / n)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
