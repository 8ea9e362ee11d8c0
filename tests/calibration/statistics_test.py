"""The figures, against values worked out on paper."""

import pytest

from jevc.calibration.statistics import Sample, measure
from jevc.program.answers import prediction
from jevc.program.model import Decision

NOUL = Decision("d", "noul", "Is it?")
CHOICE = Decision("d", "choice", "Which?", {"a": None, "b": None})
SCORE = Decision("d", "score", "How?", ["low", "middle", "high"])


@pytest.mark.parametrize(
    ("decision", "answer", "said"),
    [
        (NOUL, {"noul": 0.25}, (False, 0.75)),
        (NOUL, {"noul": 0.5}, (True, 0.5)),
        (CHOICE, {"choice": "b", "probabilities": {"a": 0.3, "b": 0.7}}, ("b", 0.7)),
        (SCORE, {"score": 1.2, "probabilities": {"0": 0.3, "1": 0.2, "2": 0.5}}, (2, 0.5)),
        (SCORE, {"score": 0.8, "probabilities": {"0": 0.5, "1": 0.2, "2": 0.3}}, (0, 0.5)),
    ],
)
def test_prediction_is_the_likeliest_outcome(decision, answer, said):
    assert prediction(decision, answer) == said


@pytest.mark.parametrize(
    ("right", "interval"), [(0, (0, 0.2775)), (8, (0.4902, 0.9433)), (10, (0.7225, 1))]
)
def test_interval_is_wilsons(right, interval):
    statistics = measure([Sample("a", "a" if n < right else "b", 0.9) for n in range(10)])
    assert statistics.interval == pytest.approx(interval, abs=1e-4)
    assert (statistics.confusion["a", "a"], statistics.confusion["a", "b"]) == (right, 10 - right)
