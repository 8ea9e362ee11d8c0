"""How right the answers are, and how well their probabilities say so."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from jevc.cases.replay import Replayed
from jevc.program.answers import Label, prediction
from jevc.program.model import Program

BINS = 10
_Z = 1.959964  # 95%


class Sample(NamedTuple):
    label: Label
    said: Label
    p: float  # the probability that was given to `said`

    @property
    def is_right(self) -> bool:
        return self.said == self.label


class Bin(NamedTuple):
    n: int
    mean_p: float
    accuracy: float


class Statistics(NamedTuple):
    n: int
    accuracy: float
    interval: tuple[float, float]  # Wilson's, at 95%
    mean_p: float
    ece: float
    brier: float
    bins: tuple[Bin, ...]
    confusion: Mapping[tuple[Label, Label], int]  # by (label, said)


def decision_samples(program: Program, cases: Iterable[Replayed]) -> dict[str, list[Sample]]:
    samples: dict[str, list[Sample]] = {id: [] for id in program.decisions}
    for replayed in cases:
        for id, label in replayed.case.labels.items():
            if id in replayed.answers:
                said, p = prediction(program.decisions[id], replayed.answers[id])
                samples[id].append(Sample(label, said, p))
    return samples


def verdict_samples(program: Program, cases: Iterable[Replayed]) -> list[Sample]:
    """A verdict is as sure as the least sure answer that was asked for."""
    samples = []
    for replayed in cases:
        verdict = replayed.verdict(program)
        if replayed.case.verdict is None or verdict is None:
            continue
        least = 1.0
        for subject in replayed.subjects:
            for id, answer in subject.asked_answers.items():
                least = min(least, prediction(program.decisions[id], answer)[1])
        samples.append(Sample(replayed.case.verdict, verdict, least))
    return samples


def measure(samples: Sequence[Sample]) -> Statistics:
    """There must be at least one sample."""
    pairs = sorted((sample.p, float(sample.is_right)) for sample in samples)
    n, mean_p, accuracy = _bin(pairs)
    cuts = (pairs[index * n // BINS : (index + 1) * n // BINS] for index in range(BINS))
    bins = tuple(_bin(cut) for cut in cuts if cut)
    return Statistics(
        n,
        accuracy,
        _wilson(accuracy, n),
        mean_p,
        ece=math.fsum(bin.n * abs(bin.mean_p - bin.accuracy) for bin in bins) / n,
        brier=math.fsum((p - outcome) ** 2 for p, outcome in pairs) / n,
        bins=bins,
        confusion=Counter((sample.label, sample.said) for sample in samples),
    )


def _bin(pairs: Sequence[tuple[float, float]]) -> Bin:
    ps, outcomes = zip(*pairs, strict=True)
    return Bin(len(pairs), math.fsum(ps) / len(pairs), sum(outcomes) / len(pairs))


def _wilson(share: float, n: int) -> tuple[float, float]:
    pull = _Z**2 / n
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - half), min(1.0, middle + half)
