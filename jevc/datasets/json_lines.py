"""JSON Lines. A column is a key of each line's object, or a path such as `input.text`."""

from collections.abc import Iterator, Sequence
from typing import Any

from jevc.datasets.records import Record, cell_value, spellings
from jevc.files.parsing import load_json
from jevc.findings.catalog.cases import BAD_DATASET
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import listed, suggest
from jevc.program.state import value_at


def read_json_lines(text: str, path: str, columns: Sequence[str]) -> Iterator[Record]:
    unseen = dict.fromkeys(columns)
    keys: dict[str, Any] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        data = load_json(line, path, number)
        if not isinstance(data, dict):
            message = f"row {number} is not a JSON object"
            help = "write one object on each line, with no list around them"
            raise InvalidInput(BAD_DATASET.at(Location(path, number), message, help))
        keys.update(data)
        cells = {}
        for column in columns:
            names = spellings(column, data)
            value = data[names[0]] if len(names) == 1 else value_at(data, column)
            if len(names) == 1 or value is not None:
                unseen.pop(column, None)
            cells[column] = cell_value(value)
        yield Record(number, number, cells)
    if keys and unseen:
        help = suggest(next(iter(unseen)), keys)
        raise InvalidInput(BAD_DATASET.at(Location(path), f"no row has {listed(unseen)}", help))
