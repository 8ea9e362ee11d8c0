"""CSV and TSV. The header is the first row that has the spec's columns, under any separator."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from jevc.datasets.records import Record, cell_value, spellings
from jevc.files.text import refuse_conflict
from jevc.findings.catalog.cases import BAD_DATASET
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import counted, listed, suggest
from jevc.limits import DATA_FILE_BYTES

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_MOST_TITLE_ROWS = 50
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONFLICT = "<<<<<<< "


class _Header(NamedTuple):
    separator: str
    row: int
    line: int  # its last
    names: list[str]
    missing: list[str]


def read_table(text: str, path: str, columns: Sequence[str]) -> Iterator[Record]:
    """Raises InvalidInput where the file cannot be split into rows and cells for certain."""
    csv.field_size_limit(DATA_FILE_BYTES)
    header = _find_header(text, path, columns)
    places = {column: _place(column, header, path) for column in columns}
    width = len(header.names)
    for row, line, written in _rows(text, path, header):
        if written and written[0].startswith(_CONFLICT):
            refuse_conflict(text, path)
        if [cell.strip() for cell in written] == header.names:  # two exports, joined
            continue
        cells = [cell_value(cell) for cell in written]
        if any(cells[width:]):
            message = f"row {row} has {counted(len(cells), 'cell')}, and the header has {width}"
            help = f"put double quotes around a cell that holds a {_SEPARATORS[header.separator]}"
            raise InvalidInput(BAD_DATASET.at(Location(path, line), message, help))
        cells += [None] * (width - len(cells))
        named = {column: cells[place] for column, place in places.items()}
        yield Record(row, line, named, has_semicolons=header.separator == ";")


def _find_header(text: str, path: str, columns: Sequence[str]) -> _Header:
    candidates = []
    for separator in _SEPARATORS:
        reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
        for row, cells in enumerate(islice(reader, _MOST_TITLE_ROWS), 1):
            names = [cell.strip() for cell in cells]
            missing = [column for column in columns if not spellings(column, names)]
            candidates.append(_Header(separator, row, reader.line_num, names, missing))
            if not missing:
                break
    if not candidates:
        raise InvalidInput(BAD_DATASET.at(Location(path), "the file is empty", "export it again"))
    best = min(candidates, key=lambda header: (len(header.missing), header.row, -len(header.names)))
    if not best.missing:
        return best
    message = f"the header has no column {listed(best.missing)}"
    unused = [name for name in best.names if name and not spellings(name, columns)]
    help = suggest(best.missing[0], unused) if unused else "add it, or correct the spec"
    if len(best.missing) == len(columns):
        message = f"no row names the columns {listed(columns)}"
        help = "add a header row, or correct the columns under `cases` in the spec"
    raise InvalidInput(BAD_DATASET.at(Location(path, best.line), message, help))


def _place(column: str, header: _Header, path: str) -> int:
    names = spellings(column, header.names)
    if len(names) > 1:
        message = f"the header has {len(names)} columns named `{column}`"
        raise InvalidInput(
            BAD_DATASET.at(Location(path, header.line), message, "rename the others")
        )
    return header.names.index(names[0])


def _rows(text: str, path: str, header: _Header) -> list[tuple[int, int, list[str]]]:
    """Those below the header, each with its row and its line."""
    body = "".join(islice(_lines(text), header.line, None))
    try:
        return _split(_without_padding(body, header.separator), path, header, quoted=True)
    except InvalidInput:
        if header.separator != "\t":
            raise
    # Many programs write TSV with no quoting, and then a cell may well begin with a quote.
    return _split(body, path, header, quoted=False)


def _split(body: str, path: str, header: _Header, quoted: bool) -> list[tuple[int, int, list[str]]]:
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(
        _lines(body),
        delimiter=header.separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    rows = []
    row, line = header.row + 1, header.line + 1
    try:
        for cells in reader:
            rows.append((row, line, cells))
            row, line = row + 1, header.line + reader.line_num + 1
    except csv.Error:
        message = f"row {row} has a cell that opens a double quote and does not end with one"
        help = 'close the quote, and write a quote inside such a cell twice: `""`'
        raise InvalidInput(BAD_DATASET.at(Location(path, line), message, help)) from None
    return rows


def _without_padding(body: str, separator: str) -> str:
    """Drops the spaces around quoted cells, which `csv` would take for text."""
    edge = rf"[^\n{re.escape(separator)}]"
    spaces = "[ \xa0]*+"
    return re.sub(rf'(?<!{edge}){spaces}("(?:[^"]++|"")*+"){spaces}(?!{edge})', r"\1", body)


def _lines(text: str) -> Iterator[str]:
    """Unlike `splitlines`, it breaks at line feeds alone."""
    return (line[0] for line in _LINE.finditer(text))
