"""A dataset's rows: each a state, its labels, and what the baseline answered."""

import hashlib
import json
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from jevc.datasets.columns import VERDICT, Columns, LabelColumn
from jevc.datasets.json_lines import read_json_lines
from jevc.datasets.records import BadCell, Record, cell_text
from jevc.datasets.tables import read_table
from jevc.files.source import Source
from jevc.files.text import read_text
from jevc.findings.catalog.cases import BAD_DATASET
from jevc.findings.model import InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.program.answers import Label
from jevc.spec.model import Spec

READERS = {
    ".csv": read_table,
    ".tsv": read_table,
    ".txt": read_table,  # what Excel calls its TSV
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
_MOST_FINDINGS = 10


class Row(NamedTuple):
    id: str
    location: Location
    state: Any
    labels: Mapping[str, Label]
    verdict: str | None
    baseline: Mapping[str, Label]
    baseline_verdict: str | None


def read_rows(
    source: Source, spec: Spec, index: int, path: str, digests: Counter[str]
) -> list[Row]:
    """The rows of the entry `index` under `cases`. Raises InvalidInput unless all are sound.

    `digests` counts the states of the rows with no id, in all of a spec's datasets.
    """
    columns = Columns(spec, index)
    rows = []
    findings = []
    for record in _records(source, path, columns, spec.document.locate("cases", index)):
        try:
            row = _row(record, columns, path, digests)
        except BadCell as error:
            message = f"row {record.row}, {error.cause}"
            findings.append(BAD_DATASET.at(Location(path, record.line), message, error.help))
            if len(findings) == _MOST_FINDINGS:
                break
            continue
        if row:
            rows.append(row)
    if findings:
        raise InvalidInput(*findings)
    if not rows:
        raise InvalidInput(
            BAD_DATASET.at(Location(path), "the file has no rows", "export it again")
        )
    return rows


def _records(source: Source, path: str, columns: Columns, named_at: Location) -> Iterator[Record]:
    reader = READERS.get(posixpath.splitext(path)[1].lower())
    if reader is None:
        message = f"`{path}` is not named as CSV, TSV or JSON Lines"
        help = "save it as .csv, .tsv or .jsonl, in UTF-8"
        raise InvalidInput(BAD_DATASET.at(named_at, message, help))
    return reader(read_text(source, path, named_at, DATA_FILE_BYTES), path, columns.names)


def _row(record: Record, columns: Columns, path: str, digests: Counter[str]) -> Row | None:
    """None for a row with no state and no label, such as an empty one or a note at the end."""
    if all(record.cells[name] is None for name, _ in columns.state):
        if all(record.cells[column.name] is None for column in columns.labels.values()):
            return None
        cause = f"column `{columns.state[0][0]}`: the row has a label, and its state is empty"
        raise BadCell(cause, "fill it in, or delete the row")
    state = _state(record, columns)
    labels, verdict = _labels(record, columns.labels)
    baseline, baseline_verdict = _labels(record, columns.baseline)
    written = record.cells[columns.id] if columns.id else None
    id = _digest(state, digests) if written is None else cell_text(written)
    return Row(id, Location(path, record.line), state, labels, verdict, baseline, baseline_verdict)


def _state(record: Record, columns: Columns) -> Any:
    state: dict[str, Any] = {}
    for name, field in columns.state:
        value = field.blank
        if record.cells[name] is not None:
            value = _read(record, name, partial(field.read, has_semicolons=record.has_semicolons))
        if not field.steps:
            return value
        if value is not None:
            holder = state
            for step in field.steps[:-1]:
                holder = holder.setdefault(step, {})
            holder[field.steps[-1]] = value
    return state


def _labels(
    record: Record, columns: Mapping[str | None, LabelColumn]
) -> tuple[dict[str, Label], str | None]:
    """Those of the decisions, and that of the verdict."""
    labels = {}
    verdict = None
    for id, column in columns.items():
        label = _read(record, column.name, column.vocabulary.read)
        if id is VERDICT:
            verdict = label
        elif label is not None:
            labels[id] = label
    return labels, verdict


def _read(record: Record, column: str, read: Callable[[Any], Any]) -> Any:
    try:
        return read(record.cells[column])
    except BadCell as error:
        raise BadCell(f"column `{column}`: {error.cause}", error.help) from None


def _digest(state: Any, digests: Counter[str]) -> str:
    """Real data repeats itself, so a state's second row gets `-2`."""
    digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()[:12]
    digests[digest] += 1
    return digest if digests[digest] == 1 else f"{digest}-{digests[digest]}"
