"""`eval --model`: another model against the pinned one, on the same cases."""

from collections.abc import Sequence
from typing import NamedTuple

from jevc.calibration.cost import Cost, cost
from jevc.calibration.samples import Sample, decision_samples, verdict_samples
from jevc.calibration.significance import Paired, paired
from jevc.calibration.statistics import Statistics, measure
from jevc.cases.replay import Replay
from jevc.program.model import Program


class Rival(NamedTuple):
    statistics: Statistics
    paired: Paired  # the other model first


class Comparison(NamedTuple):
    model: str
    rivals: dict[str | None, Rival]  # by decision, and under None for the verdict
    flipped: list[str]  # the cases that get another verdict
    cost: Cost | None


def comparison(program: Program, pinned: Replay, model: str, other: Replay) -> Comparison:
    samples: dict[str | None, list[list[Sample]]] = {}
    for id, decision in program.decisions.items():
        samples[id] = [decision_samples(decision, run.cases) for run in (pinned, other)]
    samples[None] = [verdict_samples(program, run.cases) for run in (pinned, other)]
    rivals = {}
    for subject, (ours, theirs) in samples.items():
        against = paired(_outcomes(theirs, ours))
        if against:
            rivals[subject] = Rival(measure(theirs), against)
    flipped = []
    for was, now in zip(pinned.cases, other.cases, strict=True):
        verdicts = {was.verdict(program), now.verdict(program)}
        if len(verdicts - {None}) > 1:
            flipped.append(was.case.id)
    return Comparison(model, rivals, flipped, cost(other, model))


def _outcomes(first: Sequence[Sample], second: Sequence[Sample]) -> list[tuple[bool, bool]]:
    right = {sample.case: sample.is_right for sample in second}
    return [(sample.is_right, right[sample.case]) for sample in first if sample.case in right]
