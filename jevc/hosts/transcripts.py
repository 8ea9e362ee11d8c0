"""The last rows of a transcript in JSON lines, which may be very long."""

import json
import mmap
import re
from collections.abc import Iterator

from jevc.hosts.protocol import Payload

_BLOCK = 1 << 16


def last_rows(path: object, wanted: bytes) -> Iterator[Payload]:
    """The rows in which the regex `wanted` is found, the last one first.

    Raises OSError or ValueError if the file is not there yet, is empty, or has half a row.
    """
    if not isinstance(path, str):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        end = len(text)
        while end:
            start = text.rfind(b"\n", 0, max(end - _BLOCK, 0)) + 1
            for line in reversed(text[start:end].split(b"\n")):
                if re.search(wanted, line):
                    yield json.loads(line)
            end = start


def text_of(content: str | list[Payload]) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [part.get("text", "[image]") for part in content]
