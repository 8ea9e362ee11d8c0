"""Bytes to text: UTF-8, with a BOM dropped and line ends read as LF."""

import re

from jevc.files.source import Source
from jevc.findings.catalog.files import BAD_ENCODING, MERGE_CONFLICT, MISSING_INPUT
from jevc.findings.model import InvalidInput, Location
from jevc.limits import FILE_BYTES


def decode(data: bytes, path: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(error.object, error.start, path) from None
    if "\0" in text:  # UTF-16 without a BOM is valid UTF-8
        raise _not_utf8(data, data.index(0), path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(
    source: Source, path: str, named_at: Location | None = None, limit: int = FILE_BYTES
) -> str:
    """A file that must exist. If it does not, the finding points at `named_at`."""
    data = source.read(path, limit)
    if data is None:
        at = named_at or Location(path)
        raise InvalidInput(MISSING_INPUT.at(at, f"`{path}` is missing", source.missing_help))
    return decode(data, path)


def refuse_conflict(text: str, path: str, help: str = "resolve the conflict") -> None:
    marker = re.search(r"^<{7} ", text, re.MULTILINE)
    if marker:
        where = Location(path, text.count("\n", 0, marker.start()) + 1)
        raise InvalidInput(MERGE_CONFLICT.at(where, "this is an unresolved merge conflict", help))


def _not_utf8(data: bytes, offset: int, path: str) -> InvalidInput:
    at = Location(path, data.count(b"\n", 0, offset) + 1)
    message = f"the file is not UTF-8 text: it has the byte 0x{data[offset]:02x} here"
    return InvalidInput(BAD_ENCODING.at(at, message, "save it with the encoding UTF-8"))
