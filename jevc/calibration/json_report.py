"""The calibration report of one spec, for `--format json`."""

from typing import Any

from jevc.calibration.bars import Bar
from jevc.calibration.comparison import Comparison, Rival
from jevc.calibration.error_bound import ErrorBound
from jevc.calibration.report import Calibration, Measured
from jevc.calibration.significance import Paired
from jevc.calibration.statistics import Statistics
from jevc.datasets.labels import label_text

_FIGURES = ("accuracy", "interval", "mean_p", "ece", "brier", "escalated", "settled_accuracy")


def as_record(report: Calibration) -> dict[str, Any]:
    decisions = {}
    for measured in report.decisions:
        decisions[measured.id] = _measured(measured)
        decisions[measured.id]["suggestions"] = [found._asdict() for found in measured.suggestions]
    record = {
        "name": report.name,
        "file": report.path,
        "model": report.model,
        "decisions": decisions,
        "all_decisions": _figures(report.overall),
        "verdict": _measured(report.verdict),
        "bars": [_bar(bar) for bar in report.bars],
        "cost": report.cost and report.cost._asdict(),
    }
    if report.comparison:
        record["comparison"] = _comparison(report.comparison)
    return record


def _measured(measured: Measured) -> dict[str, Any]:
    record = _figures(measured.statistics)
    record.update(classes={}, confusion=[])
    if measured.error_bound:
        record["error_bound"] = _error_bound(measured.error_bound)
    if measured.statistics is None:
        return record
    confusion = measured.statistics.confusion
    for label in measured.names:
        record["classes"][label_text(label)] = measured.statistics.of_class(label)._asdict()
        for said in measured.names:
            if (label, said) in confusion:
                record["confusion"].append(
                    {"label": label, "said": said, "n": confusion[label, said]}
                )
    return record


def _figures(statistics: Statistics | None) -> dict[str, Any]:
    if statistics is None:
        return {"n": 0, **dict.fromkeys(_FIGURES)}
    record = {name: getattr(statistics, name) for name in ("n", *_FIGURES)}
    if statistics.baseline:
        against, cascade = statistics.baseline
        record["baseline"] = {
            "n": against.n,
            "accuracy": against.second,
            **_difference(against),
            "cascade_accuracy": cascade,
        }
    return record


def _difference(against: Paired) -> dict[str, Any]:
    return {"difference": against.difference, "interval": against.interval, "p": against.p}


def _error_bound(bound: ErrorBound) -> dict[str, Any]:
    setting, settled, wrong = bound.chosen or (None, None, None)
    return {
        "max_error": bound.max_error,
        "uncertain": setting,
        "fires": bound.fires,
        "settled": settled,
        "wrong": wrong,
        "more_labels": bound.more_labels,
    }


def _bar(bar: Bar) -> dict[str, Any]:
    return {
        "decision": bar.decision,
        "bar": ".".join(bar.keys) or None,
        "limit": bar.limit,
        "value": bar.value,
        "holds": bar.holds,
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    rivals = {id: _rival(rival) for id, rival in comparison.rivals.items()}
    verdict = rivals.pop(None, None)
    return {
        "model": comparison.model,
        "decisions": rivals,
        "verdict": verdict,
        "flipped": comparison.flipped,
        "cost": comparison.cost and comparison.cost._asdict(),
    }


def _rival(rival: Rival) -> dict[str, Any]:
    return {
        "n": rival.paired.n,
        "accuracy": rival.paired.first,
        **_difference(rival.paired),
        "escalated": rival.statistics.escalated,
        "settled_accuracy": rival.statistics.settled_accuracy,
    }
