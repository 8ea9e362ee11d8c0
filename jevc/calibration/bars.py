"""`calibration`: the bars that a decision or the verdict must meet."""

from collections.abc import Iterator, Sequence

from jevc.calibration.statistics import (
    Sample,
    Statistics,
    decision_samples,
    measure,
    verdict_samples,
)
from jevc.cases.expect import tidy
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import BROKEN_BAR
from jevc.findings.model import Finding
from jevc.findings.wording import counted
from jevc.spec.calibration_syntax import Bars
from jevc.spec.model import Spec

_FIGURES = {"min_accuracy": "accuracy", "max_ece": "ECE", "max_brier": "Brier"}
_Miss = tuple[str, str, str]  # the key of a bar, a message and help


def bar_findings(spec: Spec, cases: Sequence[Replayed], pending_ok: bool) -> Iterator[Finding]:
    calibration = spec.shape.calibration
    if calibration is None:
        return
    samples = decision_samples(spec.program, cases)
    for id, bars in calibration.decisions.items():
        labelled = len([replayed for replayed in cases if id in replayed.case.labels])
        if len(samples[id]) == labelled or not pending_ok:
            for key, message, help in _misses(f"`{id}`", bars, samples[id], labelled):
                at = spec.document.locate("calibration", "decisions", id, key)
                yield BROKEN_BAR.at(at, message, help)
    if calibration.verdict:
        labelled = len([replayed for replayed in cases if replayed.case.verdict is not None])
        verdicts = verdict_samples(spec.program, cases)
        if len(verdicts) == labelled or not pending_ok:
            for key, message, help in _misses(
                "the verdict", calibration.verdict, verdicts, labelled
            ):
                yield BROKEN_BAR.at(
                    spec.document.locate("calibration", "verdict", key), message, help
                )


def _misses(name: str, bars: Bars, samples: Sequence[Sample], labelled: int) -> Iterator[_Miss]:
    total = counted(labelled, "labelled case")
    if labelled < bars.min_cases:
        message = f"{name} has {total}; its bar needs {bars.min_cases}"
        yield "min_cases", message, "label more cases, or lower `min_cases`"
    elif len(samples) < labelled:  # what is left may be the easy cases
        message = f"{name} has answers for {len(samples)} of {total}, and a bar holds only on all"
        yield "", message, "run `jevc eval`"
    elif len({sample.label for sample in samples}) == 1:
        message = f"every case has the same label for {name}, so a constant answer would pass"
        yield "", message, "add cases with another label"
    else:
        yield from _missed_figures(name, bars, measure(samples))


def _missed_figures(name: str, bars: Bars, statistics: Statistics) -> Iterator[_Miss]:
    for key, figure in _FIGURES.items():
        bar = getattr(bars, key)
        value = tidy(getattr(statistics, figure.lower()))
        if bar is None or value == bar:
            continue
        side = "below" if value < bar else "above"
        if key.startswith("min_") == (side == "below"):
            got = value if round(value, 3) == round(bar, 3) else f"{value:.3f}"
            message = (
                f"{name} has {figure} {got} on {statistics.n} cases, {side} its bar of {bar:g}"
            )
            yield key, message, "`jevc eval` shows the mistakes; reword the question, or the bar"
