"""The calibration report of one spec, as data, as JSON and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jevc.calibration.statistics import (
    Sample,
    Statistics,
    decision_samples,
    measure,
    verdict_samples,
)
from jevc.calibration.suggestions import Suggestion, suggestions
from jevc.cases.fragility import conditions_by_decision, thresholds
from jevc.cases.replay import Replayed
from jevc.program.answers import Label
from jevc.program.model import Condition, Decision
from jevc.spec.model import Spec
from jevc.wire.answers import Answer

COLUMNS = ("n", "accuracy", "95% interval", "mean p", "ECE", "Brier")
MOST_CLASSES = 10  # past this a confusion matrix is unreadable, and the mistakes are listed


class Point(NamedTuple):
    case: str
    answer: Answer
    label: Label | None


@dataclass(frozen=True)
class Measured:
    """A decision, or with `decision` None the verdict."""

    decision: Decision | None
    classes: Sequence[Label]
    statistics: Statistics | None  # None with no labelled answer
    points: Sequence[Point] = ()
    thresholds: dict[str, list[float]] | None = None  # the spec's, by the field of the answer
    suggestions: Sequence[Suggestion] = ()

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

    @property
    def measured(self) -> list[Measured]:
        return [*self.decisions, *([self.verdict] if self.verdict.statistics else [])]


def calibration(spec: Spec, cases: Sequence[Replayed], summary: str, path: str) -> Calibration:
    program = spec.program
    samples = decision_samples(program, cases)
    conditions = conditions_by_decision(program)
    decisions = []
    pooled: list[Sample] = []
    for id, decision in program.decisions.items():
        decisions.append(_measured(decision, cases, samples[id], conditions[id]))
        pooled += samples[id]
    verdict = Measured(None, program.verdicts, _statistics(verdict_samples(program, cases)))
    overall = _statistics(pooled)
    return Calibration(program.name, path, program.model, summary, decisions, overall, verdict)


def _measured(
    decision: Decision, cases: Sequence[Replayed], samples: list[Sample], tests: list[Condition]
) -> Measured:
    points = []
    for replayed in cases:
        if decision.id in replayed.answers:
            label = replayed.case.labels.get(decision.id)
            points.append(Point(replayed.case.id, replayed.answers[decision.id], label))
    labelled = [(point.answer, point.label) for point in points if point.label is not None]
    edges, suggested = thresholds(decision, tests), suggestions(decision, labelled)
    return Measured(decision, _classes(decision), _statistics(samples), points, edges, suggested)


def _statistics(samples: Sequence[Sample]) -> Statistics | None:
    return measure(samples) if samples else None


def as_record(report: Calibration) -> dict[str, Any]:
    return {
        "name": report.name,
        "file": report.path,
        "model": report.model,
        "decisions": {
            measured.decision.id: _figures(measured.statistics)
            | {
                "confusion": _cells(measured),
                "suggestions": [s._asdict() for s in measured.suggestions],
            }
            for measured in report.decisions
            if measured.decision
        },
        "all_decisions": _figures(report.overall),
        "verdict": _figures(report.verdict.statistics) | {"confusion": _cells(report.verdict)},
    }


def as_text(report: Calibration) -> str:
    lines = [f"{report.path}: {report.summary or 'no cases'}"]
    if rows := figure_rows(report):
        lines += ["", *table([[report.model, *COLUMNS], *rows])]
    for measured in report.measured:
        if measured.statistics:
            lines += [
                "",
                f"  {measured.title}",
                *(f"  {line}" for line in table(confusion_rows(measured))),
            ]
            lines += [f"    {line}" for line in advice(measured)]
    return "\n".join(lines)


def figure_rows(report: Calibration) -> list[list[str]]:
    rows = [(measured.title, measured.statistics) for measured in report.measured]
    if len([measured for measured in report.decisions if measured.statistics]) > 1:
        rows.insert(len(report.decisions), ("all decisions", report.overall))
    return [[title, *_figure_cells(statistics)] for title, statistics in rows]


def confusion_rows(measured: Measured) -> list[list[str]]:
    """With a heading row."""
    counts = measured.statistics.confusion if measured.statistics else {}
    seen = {name for pair in counts for name in pair}
    classes = [name for name in measured.classes if name in seen]
    if len(classes) > MOST_CLASSES:
        mistakes = [cell for cell in _cells(measured) if cell["label"] != cell["said"]]
        mistakes.sort(key=lambda cell: -cell["n"])
        rows = [[word(cell["label"]), word(cell["said"]), str(cell["n"])] for cell in mistakes]
        return [["commonest mistakes: label", "said", "n"], *rows[:MOST_CLASSES]]
    return [
        ["label \\ said", *map(word, classes)],
        *([word(row), *(str(counts.get((row, said), 0)) for said in classes)] for row in classes),
    ]


def advice(measured: Measured) -> Iterator[str]:
    total = measured.statistics.n if measured.statistics else 0
    for setting, decided, right, level in measured.suggestions:
        ((key, value),) = setting.items()
        effect = f"gets {right} of {total} right"
        if level is not None:
            effect = f"tells level {level} and up from the rest in {right} of {total}"
        elif decided < total:
            effect = f"decides {decided} of {total}, and gets {right} of those right"
        yield f"the data supports `{key}: {value}`, which {effect}"


def word(label: Label) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)


def table(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """The first `left` columns are text, and the others figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            f"  {cell.ljust(width) if index < left else cell.rjust(width)}"
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def _classes(decision: Decision) -> Sequence[Label]:
    if decision.kind == "noul":
        return (True, False)
    return tuple(decision.criteria if decision.kind == "choice" else range(len(decision.criteria)))


def _figure_cells(statistics: Statistics | None) -> list[str]:
    if statistics is None:
        return ["0", *"-" * (len(COLUMNS) - 1)]
    interval = "{:.3f} to {:.3f}".format(*statistics.interval)
    rest = (f"{figure:.3f}" for figure in (statistics.mean_p, statistics.ece, statistics.brier))
    return [str(statistics.n), f"{statistics.accuracy:.3f}", interval, *rest]


def _figures(statistics: Statistics | None) -> dict[str, Any]:
    names = ("accuracy", "interval", "mean_p", "ece", "brier")
    figures = {name: getattr(statistics, name, None) for name in names}
    return {"n": statistics.n if statistics else 0, **figures}


def _cells(measured: Measured) -> list[dict[str, Any]]:
    counts = measured.statistics.confusion if measured.statistics else {}
    rank = {name: index for index, name in enumerate(measured.classes)}
    pairs = sorted(counts, key=lambda pair: (rank[pair[0]], rank[pair[1]]))
    return [{"label": label, "said": said, "n": counts[label, said]} for label, said in pairs]
