"""A statement and its identity.

Locks store ids, so a change to what goes into one is a new lock format.
"""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from jevc.findings.model import Location
from jevc.prose.bans import reads_as_ban

Kind = Literal["paragraph", "item", "heading", "row", "code", "html"]

# Chinese and Japanese wrap between any two characters, so a break there is no space.
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_WIDE_BREAK = f"(?<=[^\\x00-\\x7f]) (?={_WIDE})|(?<={_WIDE}) (?=[^\\x00-\\x7f])"  # slow to compile
_MARKERS = re.compile(r"(?:\s*(?:>|(?:[-+*]|\d{1,9}[.)])(?=\s)))*\s*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_POINTS_AHEAD = re.compile(r"\b(following|follows|below|these)\b", re.IGNORECASE)
_SENTENCE = r"(?:`[^`]*`|[eE]\.g\.|[iI]\.e\.|.)+?(?:[.!?][*_)\"]*(?= )|\u3002|$)"
_LABEL_WORDS = 6


@dataclass(frozen=True, slots=True)
class Statement:
    id: str
    text: str  # normalised
    raw: str  # its whole lines, as written
    kind: Kind
    leads: tuple[str, ...]  # the lead-in, the items above it, a table's header; outermost first
    headings: tuple[str, ...]  # outermost first
    location: Location  # in the file. The next three count within the prompt, which may be a string
    line: int
    column: int
    reach: int  # the last line of what hangs on it: its children, its table or its section

    @property
    def last_line(self) -> int:
        return self.line + self.raw.count("\n")


def normalise(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text if text.isascii() else re.sub(_WIDE_BREAK, "", text)


def sentences(text: str) -> list[str]:
    """Of normalised text. A stop inside a code span ends none."""
    return [sentence.strip() for sentence in re.findall(_SENTENCE, text)]


def fence_language(block: str) -> str | None:
    """The language that a code block names. None if it is indented, and so has no fence."""
    opening = re.match(r"(?:`{3,}|~{3,}) *(\S*)", without_markers(block[:400].partition("\n")[0]))
    return opening[1].lower() if opening else None


def without_markers(line: str) -> str:
    """The line after its indentation, list markers and block quote marks."""
    return _MARKERS.sub("", line, count=1)


def row_text(line: str) -> str:
    """A table row without its padding. Cells past the header's count are kept."""
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    return normalise(" | ".join(cells if cells[-1] else cells[:-1]))


def introduces(paragraph: str) -> bool:
    """Whether a paragraph is the lead-in of a list that follows it, and not just its neighbour."""
    ending = paragraph.rstrip("*_ ")
    if ending.endswith((":", "\uff1a")) or _POINTS_AHEAD.search(paragraph):
        return True
    if ending.rstrip(")\"'").endswith((".", "!", "?", "\u3002")) or paragraph.startswith("@"):
        return False
    return paragraph.count(" ") < _LABEL_WORDS or reads_as_ban(paragraph)


def identity(text: str, kind: Kind, leads: Sequence[str], headings: Sequence[str]) -> str:
    """The id. A heading is its own nearest heading."""
    nearest = () if kind == "heading" else headings[-1:]
    higher = headings[: len(headings) - len(nearest)]
    bans = [heading for heading in higher if reads_as_ban(heading)]
    context = "/".join("".join(map(_digest, parts)) for parts in (bans, nearest, leads))
    return hashlib.sha256(f"{context}/{text}".encode()).hexdigest()[:12]


@lru_cache(maxsize=256)  # one long heading or lead-in may stand over many statements
def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def clipped(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."
