"""`calibration`: the bars that a decision or the verdict must meet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from jevc.calibration.statistics import Sample, decision_samples, measure, verdict_samples
from jevc.cases.expect import tidy
from jevc.cases.replay import Replayed
from jevc.findings.catalog.cases import BROKEN_BAR
from jevc.findings.model import Finding
from jevc.findings.wording import counted
from jevc.spec.calibration_syntax import Bars
from jevc.spec.model import Spec

_FIGURES = {"min_accuracy": "accuracy", "max_ece": "ECE", "max_brier": "Brier"}


def bar_findings(spec: Spec, cases: Sequence[Replayed], pending_ok: bool) -> Iterator[Finding]:
    if (calibration := spec.shape.calibration) is None:
        return
    samples = decision_samples(spec.program, cases)
    labelled = Counter(id for each in cases for id in each.case.labels)
    subjects: list[tuple[tuple[str, ...], Bars, list[Sample], int]] = [
        (("decisions", id), bars, samples[id], labelled[id])
        for id, bars in calibration.decisions.items()
    ]
    if calibration.verdict:
        total = sum(each.case.verdict is not None for each in cases)
        found = verdict_samples(spec.program, cases)
        subjects.append((("verdict",), calibration.verdict, found, total))
    for keys, bars, found, total in subjects:
        if pending_ok and len(found) < total:
            continue
        name = f"`{keys[1]}`" if keys[1:] else "the verdict"
        for key, message, help in _misses(name, bars, found, total):
            yield BROKEN_BAR.at(spec.document.locate("calibration", *keys, key), message, help)


def _misses(
    name: str, bars: Bars, samples: Sequence[Sample], labelled: int
) -> Iterator[tuple[str, str, str]]:
    """The key of each bar that is missed, a message and help."""
    if labelled < bars.min_cases:
        message = f"{name} has {counted(labelled, 'labelled case')}; its bar needs {bars.min_cases}"
        yield "min_cases", message, "label more cases, or lower `min_cases`"
    elif len(samples) < labelled:  # what is left may be the easy cases
        message = f"{name} has answers for {len(samples)} of {counted(labelled, 'labelled case')}"
        yield "", f"{message}, and a bar holds only on all", "run `jevc eval`"
    elif len({sample.label for sample in samples}) == 1:
        message = f"every case has the same label for {name}, so a constant answer would pass"
        yield "", message, "add cases with another label"
    else:
        statistics = measure(samples)
        for key, figure in _FIGURES.items():
            bar, value = getattr(bars, key), tidy(getattr(statistics, figure.lower()))
            is_floor = key.startswith("min_")
            if bar is not None and (value < bar if is_floor else value > bar):
                got = value if round(value, 3) == round(bar, 3) else f"{value:.3f}"
                side = "below" if is_floor else "above"
                message = (
                    f"{name} has {figure} {got} on {labelled} cases, {side} its bar of {bar:g}"
                )
                yield (
                    key,
                    message,
                    "`jevc eval` shows the mistakes; reword the question, or the bar",
                )
