"""The `@path` words of a prompt, outside code and HTML comments."""

import re
from collections.abc import Iterator

from jevc.findings.model import Location
from jevc.prose.statements import Statement

_MENTION = re.compile(
    r"""(?<![^\s(\[*_"'|>\u3001-\u303f\uff01-\uff60])"""
    r"""@((?:\\ |[^\s\x00-\x1f`<>|"*\\\u3001-\u303f\uff01-\uff60])+)"""
)
_SUFFIX = re.compile(r"#|\]\(|['\u2019]s\b")  # a fragment, a link's target, a possessive
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_LONGEST_NAME = 255
_LONGEST_PATH = 1000


def mentions_in(statement: Statement) -> Iterator[tuple[str, Location]]:
    """Each path as written, without the punctuation of the sentence around it."""
    if statement.kind == "code" or "@" not in statement.raw:
        return
    text = _COMMENT.sub(lambda comment: _blank(comment[0]), _without_code(statement.raw))
    for number, line in enumerate(text.split("\n"), statement.location.line):
        for match in _MENTION.finditer(line):
            written = _SUFFIX.split(match[1], maxsplit=1)[0].rstrip(".,;:!?)]}'_\u2019\u201d")
            if _can_name_a_file(written):
                where = Location(
                    statement.location.file, number, match.start() + 1, len(written) + 1
                )
                yield written.replace("\\ ", " "), where


def _can_name_a_file(written: str) -> bool:
    sizes = [len(name.encode()) for name in written.split("/")]
    return sizes[-1] > 0 and max(sizes) <= _LONGEST_NAME and sum(sizes) <= _LONGEST_PATH


def _without_code(text: str) -> str:
    """Blanks each code span: a run of backticks, up to the next run of the same length."""
    parts = re.split(r"(`+)", text)
    last = {parts[index]: index for index in range(1, len(parts), 2)}
    opener = ""
    for index, part in enumerate(parts):
        if opener:
            parts[index] = _blank(part)
            opener = "" if part == opener else opener
        elif last.get(part, 0) > index:
            opener = part
    return "".join(parts)


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", "`", text)
