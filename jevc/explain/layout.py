"""Labelled rows, and the phrases that several explanations share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from jevc.findings.model import Location
from jevc.lint.citations import Cited, citations
from jevc.prose.bans import reads_as_ban
from jevc.prose.statements import clipped
from jevc.spec.model import Spec
from jevc.wire.questions import texts

Row = tuple[str, str]

_WIDTH = 8


@dataclass(frozen=True)
class View:
    """A spec, seen from the working folder."""

    spec: Spec
    path: Callable[[str], str]  # from the root, to what the user would type

    @cached_property
    def cited(self) -> dict[str, Cited]:
        return citations(self.spec)

    def at(self, location: Location) -> str:
        return f"{self.path(location.file)}:{location.line}"

    def entry_at(self, id: str) -> str:
        spec = self.spec
        section = spec.section(id)
        return self.at(spec.document.locate_key(section, id) if section else spec.locate(id))

    def sources(self, id: str) -> Iterator[Row]:
        for statement in dict.fromkeys(self.cited.get(id, {}).values()):
            # "Never" is often in the heading or the lead-in.
            above = [*filter(reads_as_ban, statement.headings), *statement.leads]
            text = " > ".join(map(clipped, (*above, statement.text)))
            yield "source", f"{self.at(statement.location)}: {text}"


def block(headline: str, rows: Iterable[Row]) -> str:
    """A label that repeats is printed once."""
    lines, last = [headline], None
    for label, text in rows:
        for line in text.split("\n"):
            lines.append(f"  {'' if label == last else label:{_WIDTH}} {line}".rstrip())
            last = label
    return "\n".join(lines)


def one_line(wording: object) -> str:
    return " ".join(" ".join(texts(wording)).split())
