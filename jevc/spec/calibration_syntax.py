"""The shapes of a spec's `cases` and `calibration` keys."""

from jevc.spec.scalars import Count, Fraction, Paths, Shape

CaseFiles = Paths


class Bars(Shape):
    min_accuracy: Fraction | None = None
    max_ece: Fraction | None = None
    max_brier: Fraction | None = None
    min_cases: Count = 10


class CalibrationShape(Shape):
    decisions: dict[str, Bars] = {}  # noqa: RUF012  (pydantic copies defaults)
    verdict: Bars | None = None
