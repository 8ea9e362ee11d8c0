"""From `FILE#NAME` to the statements of that one string. A new language is a line in the table."""

import inspect
import re
import textwrap
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Protocol

from jevc.files.parsing import parse_json, parse_yaml
from jevc.findings.catalog.files import OVER_LIMIT
from jevc.findings.catalog.prose import PROMPT_NOT_FOUND, UNNAMED_PROMPT
from jevc.findings.model import InvalidInput, Location
from jevc.findings.wording import listed, nearest
from jevc.prose.addresses import language_of
from jevc.prose.embedded.constants import FEWEST_WORDS
from jevc.prose.embedded.data import DataStrings
from jevc.prose.embedded.located import Located, Unreadable, visible_length
from jevc.prose.embedded.python import PythonConstants
from jevc.prose.splitting import split
from jevc.prose.statements import Statement

_MOST_OFFERED = 10
_MOVE_IT = "name a constant that holds the whole text, with `{variables}` for what changes"


class Strings(Protocol):
    """The named values of one file."""

    def names(self) -> list[str]: ...

    def read(self, name: str) -> Located | None:
        """None if there is no such name. Raises Unreadable if it is no constant string."""


def _script(language: str) -> Callable[[str, str], Strings]:
    def extractor(text: str, path: str) -> Strings:
        from jevc.prose.embedded.javascript import ScriptConstants  # loads ast-grep

        return ScriptConstants(text, language)

    return extractor


# Each takes a file's text and its path.
EXTRACTORS: dict[str, Callable[[str, str], Strings]] = {
    "python": PythonConstants,
    "javascript": _script("javascript"),
    "typescript": _script("typescript"),
    "tsx": _script("tsx"),
    "yaml": lambda text, path: DataStrings(parse_yaml(text, path, allow_tags=True)),
    "json": lambda text, path: DataStrings(parse_json(text, path)),
}


def extract(source: str, path: str, fragment: str) -> tuple[str, tuple[Statement, ...]]:
    """The prompt's text, and its statements with their places in the file. Raises InvalidInput."""
    try:
        value = _read(EXTRACTORS[language_of(path) or ""](source, path), path, fragment)
    except (RecursionError, MemoryError):
        message = "the code is nested too deeply to be read"
        raise InvalidInput(OVER_LIMIT.at(Location(path), message, "simplify it")) from None
    text = _unindented(re.sub(r"\r\n?", "\n", value.text))
    if re.search("[\0\ud800-\udfff]", text):
        message = f"`{path}{fragment}` holds an escape that is no text, such as `\\0`"
        raise InvalidInput(PROMPT_NOT_FOUND.at(Location(path), message, "remove that escape"))
    place = _placer(text, value, source, path)
    try:
        statements = split(text, path)
    except InvalidInput as error:
        placed = (replace(found, location=place(found.location)) for found in error.findings)
        raise InvalidInput(*placed) from None
    return text, tuple(replace(found, location=place(found.location)) for found in statements)


def _read(strings: Strings, path: str, fragment: str) -> Located:
    name = fragment.removeprefix("#")
    if not name:
        message = f"`{path}` is not prose, so `prompts` must name one string in it"
        help = f"{_offer(strings, path, name)}; if it holds no prompt, exclude it with `!`"
        raise InvalidInput(UNNAMED_PROMPT.at(Location(path), message, help))
    try:
        value = strings.read(name)
    except Unreadable as error:
        message = f"cannot read `{name}` as a prompt: {error}"
        help = f"{_MOVE_IT}; {_offer(strings, path, name)}"
        raise InvalidInput(PROMPT_NOT_FOUND.at(Location(path), message, help)) from None
    if value is None:
        message = f"`{path}` has no `{name}`"
        raise InvalidInput(
            PROMPT_NOT_FOUND.at(Location(path), message, _offer(strings, path, name))
        )
    return value


def _offer(strings: Strings, path: str, wanted: str) -> str:
    """The candidates, longest first."""
    sizes = {name: _word_count(strings, name) for name in strings.names() if name}
    names = [name for name in sizes if sizes[name] >= FEWEST_WORDS]
    if not names:
        return "the file has no constant string that reads as a prompt"
    match = nearest(wanted, names) if wanted else None
    names.sort(key=lambda name: (name != match, -sizes[name]))
    return f"the candidates are {listed(f'{path}#{name}' for name in names[:_MOST_OFFERED])}"


def _word_count(strings: Strings, name: str) -> int:
    try:
        value = strings.read(name)
    except Unreadable:
        return 0
    return len(value.text.split()) if value else 0


def _unindented(text: str) -> str:
    """The code's indentation is no part of the prompt, and Markdown would read it as code."""
    first, _, rest = text.partition("\n")
    starts_at_the_quote = first.strip() and not first[0].isspace()
    if starts_at_the_quote and rest.strip() and not re.search(r"(?m)^ {0,3}\S", rest):
        return inspect.cleandoc(text)
    return textwrap.dedent(text)


def _placer(text: str, value: Located, source: str, path: str) -> Callable[[Location], Location]:
    """From a place in the prompt's text to the same character in the file."""
    lines = text.split("\n")
    visible_before = [0, *accumulate(map(visible_length, lines))]
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]

    def place(where: Location) -> Location:
        before = lines[where.line - 1][: where.column - 1]
        index = visible_before[where.line - 1] + visible_length(before)
        offset = value.offsets[min(index, len(value.offsets) - 1)]
        line = bisect_right(line_starts, offset)
        return Location(path, line, offset - line_starts[line - 1] + 1)

    return place
