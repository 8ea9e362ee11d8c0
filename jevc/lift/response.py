"""The agent's answer to a lift request."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from jevc.cases.loader import CaseShape
from jevc.files.document import Document, Key, untyped
from jevc.files.parsing import parse_json
from jevc.files.shapes import Shape, declare
from jevc.files.source import too_large
from jevc.files.text import decode
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.lift import at_signs
from jevc.limits import FILE_BYTES
from jevc.spec.scalars import Text
from jevc.spec.syntax import SECTIONS, DecisionShape, PatternShape, RuleShape
from jevc.spec.validation import validate

SETTINGS = ("verdicts", "otherwise", "on_unknown")


class ResponseShape(Shape):
    request: Text | None = declare(None, "The id at the end of the request.")
    patterns: dict[str, PatternShape] = declare({})
    decisions: dict[str, DecisionShape] = declare({})
    rules: dict[str, RuleShape] = declare({})
    remove: list[Text] = declare([], "Ids of entries and cases to delete.")
    cases: list[CaseShape] = declare([])
    prose: list[Text] = declare([], "Ids of statements that stay prose.")
    dropped: dict[str, Text] = declare({}, "By statement id: why it cannot be enforced.")
    replaced: list[Text] = declare([], "Ids of statements that are now needless.")
    # The spec's own checks judge these, once they stand in it.
    verdicts: Any = None
    otherwise: Any = None
    on_unknown: Any = None


@dataclass(frozen=True)
class LiftResponse:
    document: Document  # its data reads as if it came from YAML
    shape: ResponseShape

    def entries(self, section: str) -> dict[str, Any]:
        entries: dict[str, Any] = self.document.data.get(section, {})
        return entries

    @property
    def entry_ids(self) -> set[str]:
        return set[str]().union(*map(self.entries, SECTIONS))

    def locate_entry(self, *ids: str) -> Location:
        """The first of these entries that it has."""
        for id, section in product(ids, SECTIONS):
            if id in self.entries(section):
                return self.document.locate_key(section, id)
        return self.document.locate()

    def holds(self, keys: Sequence[Key]) -> bool:
        """Whether what the spec has at `keys` comes from this response."""
        if len(keys) > 1 and keys[0] in SECTIONS:
            return keys[1] in self.entries(str(keys[0]))
        return bool(keys) and keys[0] in self.settings

    @property
    def settings(self) -> dict[str, Any]:
        return {key: self.document.data[key] for key in SETTINGS if key in self.document.data}

    @property
    def statements(self) -> dict[str, tuple[str, Key]]:
        """Where the response gives each statement a fate, by the statement's id."""
        keys: dict[str, tuple[str, Key]] = {}
        for status in ("prose", "replaced"):
            keys |= {id: (status, index) for index, id in enumerate(getattr(self.shape, status))}
        return keys | {id: ("dropped", id) for id in self.shape.dropped}

    @property
    def cases(self) -> list[dict[str, Any]]:
        cases: list[dict[str, Any]] = self.document.data.get("cases", [])
        return cases


class Refused(InvalidInput):
    """A response of which nothing was written."""

    def __init__(self, text: str, name: str, findings: Sequence[Finding]) -> None:
        super().__init__(*findings)
        self.text = text
        self.name = name
        self.kept_in: str | None = None

    def keep(self) -> None:
        """Saves it for the user to correct: it took the agent time and money."""
        with tempfile.NamedTemporaryFile(prefix="jevc-", suffix=".json", delete=False) as file:
            file.write(self.text.encode())
        self.kept_in = file.name


def response_text(data: bytes, name: str) -> str:
    if len(data) > FILE_BYTES:
        raise too_large(name, FILE_BYTES)
    return decode(data, name)


def parse_response(text: str, name: str, statements: Sequence[str]) -> LiftResponse:
    document = parse_json(_without_chatter(text), name)
    data = at_signs.restored(_without_nulls(document.data), statements)
    document = replace(document, data=untyped(data))
    return LiftResponse(document, validate(ResponseShape, document.data, document))


def _without_chatter(text: str) -> str:
    """Agents like to fence their JSON, or to introduce it. Line numbers are kept."""
    if text.lstrip().startswith("{") and text.rstrip().endswith("}"):
        return text
    fenced = list(re.finditer(r"^```(?:json)?\s*^(\{.*?\})\s*^```", text, re.M | re.S))
    found = fenced[-1] if fenced else re.search(r"^(\{.*\})", text, re.M | re.S)
    return "\n" * text.count("\n", 0, found.start(1)) + found[1] if found else text


def _without_nulls(value: Any, depth: int = 0) -> Any:
    """On a section, an entry or a case, null says that the key is not used."""
    if depth > 2 or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_without_nulls(item, depth + 1) for item in value]
    used = [key for key in value if value[key] is not None or key == "is"]
    return {key: _without_nulls(value[key], depth + 1) for key in used}
