"""Labelled answers, each set beside the truth."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from jevc.cases.replay import Replayed
from jevc.program.answers import Label, prediction
from jevc.program.evaluation import is_uncertain
from jevc.program.logic import banded
from jevc.program.model import Decision, Program
from jevc.wire.answers import Answer


class Sample(NamedTuple):
    label: Label
    said: Label
    p: float  # the probability that was given to `said`
    settled: Label | None = None  # what the program acts on; None if it escalates
    sureness: float = 1.0  # what a threshold is compared with
    baseline: Label | None = None
    case: str = ""
    state: Any = None

    @property
    def is_right(self) -> bool:
        return self.said == self.label


def settled_label(decision: Decision, answer: Answer) -> Label | None:
    """A noul is read by its band, which need not lie around 0.5."""
    if decision.kind == "noul":
        return banded(decision, answer["noul"])
    return None if is_uncertain(decision, answer) else prediction(decision, answer)[0]


def decision_samples(decision: Decision, cases: Iterable[Replayed]) -> list[Sample]:
    samples = []
    for replayed in cases:
        case = replayed.case
        if decision.id not in case.labels or decision.id not in replayed.answers:
            continue
        answer = replayed.answers[decision.id]
        said, p = prediction(decision, answer)
        settled = settled_label(decision, answer)
        sureness = p if decision.kind == "noul" else answer["confidence"]
        baseline = case.baseline.get(decision.id)
        label, state = case.labels[decision.id], replayed.subjects[0].state
        samples.append(Sample(label, said, p, settled, sureness, baseline, case.id, state))
    return samples


def verdict_samples(program: Program, cases: Iterable[Replayed]) -> list[Sample]:
    """A verdict is as sure as the least sure answer asked for, and escalates if any does."""
    samples = []
    for replayed in cases:
        case = replayed.case
        verdict = replayed.verdict(program) if case.verdict else None
        if case.verdict is None or verdict is None:
            continue
        least = 1.0
        settled: str | None = verdict
        for subject in replayed.subjects:
            for id, answer in subject.asked_answers.items():
                least = min(least, prediction(program.decisions[id], answer)[1])
                if is_uncertain(program.decisions[id], answer):
                    settled = None
        baseline, state = case.baseline_verdict, replayed.subjects[0].state
        samples.append(
            Sample(case.verdict, verdict, least, settled, least, baseline, case.id, state)
        )
    return samples
