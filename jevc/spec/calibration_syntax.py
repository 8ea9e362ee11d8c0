"""The shapes of a spec's `cases` and `calibration` keys."""

from typing import Annotated, Any

from jevc.files.shapes import Before, Shape, declare
from jevc.spec.scalars import Count, Fraction, Text, as_list

WHOLE_STATE = ""  # stands for the field, where one column is all of the state


def _column(value: Any) -> Any:
    return {"column": value} if isinstance(value, str) else value


def _state(value: Any) -> Any:
    return {WHOLE_STATE: value} if isinstance(value, str) else value


def _files(value: Any) -> Any:
    items = [] if value == "" else as_list(value)
    return [{"file": item} if isinstance(item, str) else item for item in items]


class ColumnShape(Shape):
    column: Text
    values: dict[str, Any] = declare({}, "From a cell's text to its label, or `null`.")


Column = Annotated[ColumnShape, Before(_column, takes=str | ColumnShape)]
Fields = Annotated[dict[str, Text], Before(_state, takes=str | dict[str, str])]


class CaseFileShape(Shape):
    """Case files; or, with more than `file`, labelled rows in CSV, TSV or JSON Lines."""

    file: Text
    id: Text | None = declare(None, "A column. The default is a digest of the state.")
    state: Fields = declare({}, "The column of each field, or one column for a text.")
    labels: dict[str, Column] = declare({}, "The column of each decision's truth.")
    verdict: Column | None = declare(None, "The column of the right verdict.")
    baseline: dict[str, Column] = declare(
        {}, "The column of the LLM's answer, for each decision and for `verdict`."
    )

    @property
    def is_dataset(self) -> bool:
        return bool(self.id or self.state or self.labels or self.verdict or self.baseline)


CaseFiles = Annotated[
    list[CaseFileShape],
    Before(_files, takes=str | CaseFileShape | list[str | CaseFileShape]),
]


class Bars(Shape):
    min_accuracy: Fraction | None = None
    max_ece: Fraction | None = None
    max_brier: Fraction | None = None
    min_settled_accuracy: Fraction | None = None
    max_escalation: Fraction | None = None
    min_recall: dict[str, Fraction] = declare({}, "By label.")
    max_below_baseline: Fraction | None = None
    min_cases: Count = 10


class CalibrationShape(Shape):
    decisions: dict[str, Bars] = declare({})
    verdict: Bars | None = None
