"""The calibration report of one spec, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jevc.calibration.bars import Bar, judged_bars
from jevc.calibration.comparison import Comparison
from jevc.calibration.cost import Cost, cost
from jevc.calibration.error_bound import ErrorBound, error_bound
from jevc.calibration.label_names import named_labels
from jevc.calibration.samples import Sample, decision_samples, verdict_samples
from jevc.calibration.statistics import Statistics, measure
from jevc.calibration.suggestions import Suggestion, suggestions
from jevc.cases.fragility import conditions_by_decision, thresholds
from jevc.cases.replay import Replay, Replayed
from jevc.program.answers import Label
from jevc.program.model import DEFAULT_BAND, Decision
from jevc.spec.decisions import firing_side
from jevc.spec.model import Spec
from jevc.wire.answers import Answer

MOST_CLASSES = 10  # past this a confusion matrix is unreadable, and the mistakes are listed


class Point(NamedTuple):
    case: str
    answer: Answer
    label: Label | None


@dataclass(frozen=True)
class Measured:
    """A decision, or with `decision` None the verdict."""

    decision: Decision | None
    names: Mapping[Label, str]  # of its labels, in order
    samples: Sequence[Sample]
    statistics: Statistics | None  # None with no labelled answer
    points: Sequence[Point] = ()
    thresholds: Mapping[str, list[float]] = field(default_factory=dict)  # by an answer's field
    suggestions: Sequence[Suggestion] = ()
    error_bound: ErrorBound | None = None

    @property
    def id(self) -> str | None:
        return self.decision.id if self.decision else None

    @property
    def title(self) -> str:
        return f"{self.decision.id} ({self.decision.kind})" if self.decision else "the verdict"


@dataclass(frozen=True)
class Calibration:
    name: str
    path: str
    model: str
    summary: str
    decisions: Sequence[Measured]
    overall: Statistics | None  # every decision's labels together
    verdict: Measured
    bars: Sequence[Bar]
    cost: Cost | None
    comparison: Comparison | None = None

    @property
    def measured(self) -> list[Measured]:
        if self.verdict.statistics:
            return [*self.decisions, self.verdict]
        return list(self.decisions)

    @property
    def weakest(self) -> Measured | None:
        """The least accurate decision; the verdict if no decision has labels."""
        accuracies = {}
        for index, measured in enumerate(self.decisions):
            if measured.statistics:
                accuracies[index] = measured.statistics.accuracy
        if accuracies:
            return self.decisions[min(accuracies, key=accuracies.__getitem__)]
        return self.verdict if self.verdict.statistics and self.decisions else None


def calibration(
    spec: Spec, run: Replay, summary: str, path: str, max_error: float | None = None
) -> Calibration:
    program = spec.program
    decisions = []
    pooled: list[Sample] = []
    for id, conditions in conditions_by_decision(program).items():
        decision = program.decisions[id]
        edges = thresholds(decision, conditions)
        if decision.band != DEFAULT_BAND:
            edges["noul"] = sorted({*edges.get("noul", ()), *decision.band})
        decisions.append(_measured(spec, decision, run.cases, edges, max_error))
        pooled += decisions[-1].samples
    verdicts = verdict_samples(program, run.cases)
    return Calibration(
        program.name,
        path,
        program.model,
        summary,
        decisions,
        overall=_statistics(pooled),
        verdict=Measured(None, named_labels(spec, None), verdicts, _statistics(verdicts)),
        bars=list(judged_bars(spec, run.cases)),
        cost=cost(run, program.model),
    )


def _measured(
    spec: Spec,
    decision: Decision,
    cases: Sequence[Replayed],
    edges: Mapping[str, list[float]],
    max_error: float | None,
) -> Measured:
    points = []
    for replayed in cases:
        if decision.id in replayed.answers:
            label = replayed.case.labels.get(decision.id)
            points.append(Point(replayed.case.id, replayed.answers[decision.id], label))
    labelled = [(point.answer, point.label) for point in points if point.label is not None]
    bound = None
    if max_error is not None:
        bound = error_bound(decision, labelled, max_error)
        if decision.id in spec.shape.decisions:
            bound = bound._replace(fires=firing_side(decision, spec.shape.decisions[decision.id]))
    samples = decision_samples(decision, cases)
    names = named_labels(spec, decision)
    suggested = suggestions(decision, labelled)
    return Measured(decision, names, samples, _statistics(samples), points, edges, suggested, bound)


def _statistics(samples: Sequence[Sample]) -> Statistics | None:
    return measure(samples) if samples else None
