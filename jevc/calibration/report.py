"""The calibration report of one spec, as data, as JSON and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jevc.calibration.statistics import (
    Label,
    Statistics,
    decision_samples,
    measure,
    verdict_samples,
)
from jevc.calibration.suggestions import Suggestion, suggestions
from jevc.cases.fragility import conditions_by_decision, thresholds
from jevc.cases.replay import Replayed
from jevc.program.model import Decision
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
    samples, conditions = decision_samples(program, cases), conditions_by_decision(program)
    points: dict[str, list[Point]] = {id: [] for id in program.decisions}
    for each in cases:
        for id, answer in each.answers.items():
            points[id].append(Point(each.case.id, answer, each.case.labels.get(id)))
    decisions = [
        Measured(
            decision,
            _classes(decision),
            measure(samples[id]) if samples[id] else None,
            points[id],
            thresholds(decision, conditions[id]),
            suggestions(decision, [(p.answer, p.label) for p in points[id] if p.label is not None]),
        )
        for id, decision in program.decisions.items()
    ]
    pooled = [sample for found in samples.values() for sample in found]
    verdicts = verdict_samples(program, cases)
    verdict = Measured(None, program.verdicts, measure(verdicts) if verdicts else None)
    overall = measure(pooled) if pooled else None
    return Calibration(program.name, path, program.model, summary, decisions, overall, verdict)


def as_record(report: Calibration) -> dict[str, Any]:
    return {
        "name": report.name,
        "file": report.path,
        "model": report.model,
        "decisions": {
            each.decision.id: _figures(each.statistics)
            | {"confusion": _cells(each), "suggestions": [s._asdict() for s in each.suggestions]}
            for each in report.decisions
            if each.decision
        },
        "all_decisions": _figures(report.overall),
        "verdict": _figures(report.verdict.statistics) | {"confusion": _cells(report.verdict)},
    }


def as_text(report: Calibration) -> str:
    lines = [f"{report.path}: {report.summary or 'no cases'}"]
    if rows := figure_rows(report):
        lines += ["", *table([[report.model, *COLUMNS], *rows])]
    for each in report.measured:
        if each.statistics:
            lines += ["", f"  {each.title}", *(f"  {line}" for line in table(confusion_rows(each)))]
            lines += [f"    {line}" for line in advice(each)]
    return "\n".join(lines)


def figure_rows(report: Calibration) -> list[list[str]]:
    rows = [(each.title, each.statistics) for each in report.measured]
    if sum(bool(each.statistics) for each in report.decisions) > 1:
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
        *([word(row), *(str(counts.get((row, it), 0)) for it in classes)] for row in classes),
    ]


def advice(measured: Measured) -> Iterator[str]:
    total = measured.statistics.n if measured.statistics else 0
    for each in measured.suggestions:
        ((key, value),) = each.setting.items()
        effect = f"gets {each.right} of {total} right"
        if each.level is not None:
            effect = f"tells level {each.level} and up from the rest in {each.right} of {total}"
        elif each.decided < total:
            effect = f"decides {each.decided} of {total}, and gets {each.right} of those right"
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


def _figure_cells(it: Statistics | None) -> list[str]:
    if it is None:
        return ["0", *"-" * (len(COLUMNS) - 1)]
    interval = "{:.3f} to {:.3f}".format(*it.interval)
    rest = (f"{figure:.3f}" for figure in (it.mean_p, it.ece, it.brier))
    return [str(it.n), f"{it.accuracy:.3f}", interval, *rest]


def _figures(statistics: Statistics | None) -> dict[str, Any]:
    names = ("accuracy", "interval", "mean_p", "ece", "brier")
    figures = {name: getattr(statistics, name, None) for name in names}
    return {"n": statistics.n if statistics else 0, **figures}


def _cells(measured: Measured) -> list[dict[str, Any]]:
    counts = measured.statistics.confusion if measured.statistics else {}
    rank = {name: index for index, name in enumerate(measured.classes)}
    pairs = sorted(counts, key=lambda pair: (rank[pair[0]], rank[pair[1]]))
    return [{"label": label, "said": said, "n": counts[label, said]} for label, said in pairs]
