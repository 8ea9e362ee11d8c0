"""`calibration`: the bars that a decision or the verdict must meet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from jevc.calibration.label_names import short_name
from jevc.calibration.samples import Sample, decision_samples, verdict_samples
from jevc.calibration.statistics import Statistics, measure
from jevc.cases.expect import tidy
from jevc.cases.replay import Replayed
from jevc.datasets.labels import labels_of
from jevc.findings.catalog.cases import BROKEN_BAR
from jevc.findings.model import Finding
from jevc.findings.wording import counted, suggest
from jevc.program.answers import Label
from jevc.spec.calibration_syntax import Bars
from jevc.spec.model import Spec

_REWORD = "`jevc eval` shows the mistakes; reword the question, or the bar"
_MOVE = "`jevc eval --html FILE` shows what each threshold gives; move `uncertain`, or the bar"
# By the key of a bar: the field of the statistics, its name in a message, and help.
_FIGURES = {
    "min_accuracy": ("accuracy", "accuracy", _REWORD),
    "max_ece": ("ece", "ECE", _REWORD),
    "max_brier": ("brier", "Brier", _REWORD),
    "min_settled_accuracy": ("settled_accuracy", "settled accuracy", _MOVE),
    "max_escalation": ("escalated", "an escalated share of", _MOVE),
}


class Bar(NamedTuple):
    """One bar, judged. With no `keys`, it stands for all the bars of its decision."""

    decision: str | None  # None for the verdict
    keys: tuple[str, ...]
    limit: float | None
    value: float | None  # None if it cannot be measured, and then it does not hold
    message: str = ""
    help: str = ""
    holds: bool = False
    repair: str | None = None


class _Subject(NamedTuple):
    decision: str | None
    bars: Bars
    labels: Mapping[str, Label]  # by the name that the report gives each
    samples: Sequence[Sample]
    labelled: int  # the cases with a label, answered or not

    @property
    def name(self) -> str:
        return f"`{self.decision}`" if self.decision else "the verdict"

    def unmeasured(self, keys: tuple[str, ...], limit: float | None, why: str, help: str) -> Bar:
        return Bar(self.decision, keys, limit, None, why, help)


def bar_findings(spec: Spec, cases: Sequence[Replayed], pending_ok: bool) -> Iterator[Finding]:
    for bar in judged_bars(spec, cases, pending_ok):
        if not bar.holds:
            section = ("decisions", bar.decision) if bar.decision else ("verdict",)
            at = spec.document.locate("calibration", *section, *bar.keys)
            yield replace(BROKEN_BAR.at(at, bar.message, bar.help), repair=bar.repair)


def judged_bars(spec: Spec, cases: Sequence[Replayed], pending_ok: bool = False) -> Iterator[Bar]:
    for subject in _subjects(spec, cases):
        if pending_ok and len(subject.samples) < subject.labelled:
            continue
        lack = _lack_of_data(subject)
        if lack:
            yield lack
            continue
        statistics = measure(subject.samples)
        yield from _figure_bars(subject, statistics)
        yield from _recall_bars(subject, statistics)
        if subject.bars.max_below_baseline is not None:
            yield _baseline_bar(subject, statistics, subject.bars.max_below_baseline)


def _subjects(spec: Spec, cases: Sequence[Replayed]) -> Iterator[_Subject]:
    program, calibration = spec.program, spec.shape.calibration
    if calibration is None:
        return
    for id, bars in calibration.decisions.items():
        decision = program.decisions[id]
        labelled = len([replayed for replayed in cases if id in replayed.case.labels])
        labels = {short_name(decision, label): label for label in labels_of(decision)}
        yield _Subject(id, bars, labels, decision_samples(decision, cases), labelled)
    if calibration.verdict:
        labelled = len([replayed for replayed in cases if replayed.case.verdict is not None])
        samples = verdict_samples(program, cases)
        labels = {verdict: verdict for verdict in program.verdicts}
        yield _Subject(None, calibration.verdict, labels, samples, labelled)


def _lack_of_data(subject: _Subject) -> Bar | None:
    name, fewest = subject.name, subject.bars.min_cases
    total = counted(subject.labelled, "labelled case")
    if subject.labelled < fewest:
        why = f"{name} has {total}; its bar needs {fewest}"
        help = "label more cases, or lower `min_cases`"
        return Bar(subject.decision, ("min_cases",), fewest, subject.labelled, why, help)
    if len(subject.samples) < subject.labelled:  # what is left may be the easy cases
        answered = f"{name} has answers for {len(subject.samples)} of {total}"
        why = f"{answered}, and a bar holds only on all"
        return subject.unmeasured((), None, why, "")._replace(repair="jevc eval")
    if len({sample.label for sample in subject.samples}) == 1:
        why = f"every case has the same label for {name}, so a constant answer would pass"
        return subject.unmeasured((), None, why, "add cases with another label")
    return None


def _figure_bars(subject: _Subject, statistics: Statistics) -> Iterator[Bar]:
    for key, (field, figure, help) in _FIGURES.items():
        limit, value = getattr(subject.bars, key), getattr(statistics, field)
        if limit is None:
            continue
        if value is None:
            why = f"{subject.name} escalates every case, so it has no {figure}"
            yield subject.unmeasured((key,), limit, why, help)
        else:
            bar = Bar(subject.decision, (key,), limit, value, help=help)
            cases = f"on {statistics.n} cases"
            if field == "settled_accuracy":
                cases = (
                    f"on {round(statistics.n * (1 - statistics.escalated))} of {statistics.n} cases"
                )
            yield _compared(bar, f"{subject.name} has {figure}", cases)


def _recall_bars(subject: _Subject, statistics: Statistics) -> Iterator[Bar]:
    labels = subject.labels
    for text, limit in subject.bars.min_recall.items():
        keys = ("min_recall", text)
        if text not in labels:
            why = f"`{text}` is no label of {subject.name}"
            yield subject.unmeasured(keys, limit, why, suggest(text, labels))
            continue
        n, _, recall = statistics.of_class(labels[text])
        if recall is None:
            why = f"no case has the label `{text}` for {subject.name}, so it has no recall"
            yield subject.unmeasured(keys, limit, why, "add cases with that label")
        else:
            bar = Bar(subject.decision, keys, limit, recall, help=_REWORD)
            cases = f"on the {counted(n, 'case')} of `{text}`"
            yield _compared(bar, f"{subject.name} has recall", cases)


def _baseline_bar(subject: _Subject, statistics: Statistics, limit: float) -> Bar:
    keys, fewest = ("max_below_baseline",), subject.bars.min_cases
    against = statistics.baseline.paired if statistics.baseline else None
    if against is None or against.n < fewest:
        cases = counted(against.n if against else 0, "labelled case")
        why = f"{subject.name} has a baseline for {cases}; its bar needs {fewest}"
        help = "name the column of the LLM's answers under a dataset's `baseline`, and fill it"
        return subject.unmeasured(keys, limit, why, help)
    help = _REWORD
    if subject.decision is None and statistics.escalated:
        help += "; this counts the verdicts of uncertain cases too, unlike `min_settled_accuracy`"
    bar = Bar(subject.decision, keys, limit, against.second - against.first, help=help)
    cases = f"on {against.n} cases ({against.first:.3f} against {against.second:.3f})"
    if against.difference >= 0:
        message = f"{subject.name} is at least as accurate as its baseline {cases}"
        return bar._replace(message=message, holds=True)
    return _compared(bar, f"{subject.name} trails its baseline by", cases)


def _compared(bar: Bar, before: str, after: str) -> Bar:
    """The bar with its outcome. `before` and `after` stand around the value."""
    limit, value = bar.limit or 0, tidy(bar.value or 0)
    is_floor = bar.keys[0].startswith("min_")
    holds = value >= limit if is_floor else value <= limit
    got = value if round(value, 3) == round(limit, 3) and value != limit else f"{value:.3f}"
    side = "below" if is_floor else "above"
    if holds:
        side = "within"
    return bar._replace(message=f"{before} {got} {after}, {side} its bar of {limit:g}", holds=holds)
