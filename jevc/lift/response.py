"""The agent's answer to a lift request."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from jevc.cases.loader import CaseShape
from jevc.files.document import Document, Plain
from jevc.files.parsing import parse_json
from jevc.files.source import too_large
from jevc.files.text import decode
from jevc.limits import FILE_BYTES
from jevc.spec.scalars import Shape, Text
from jevc.spec.syntax import SECTIONS, DecisionShape, PatternShape, RuleShape
from jevc.spec.validation import validate


class ResponseShape(Shape):
    request: Text | None = Field(None, description="The id at the end of the request.")
    patterns: dict[str, PatternShape] = Field({})
    decisions: dict[str, DecisionShape] = Field({})
    rules: dict[str, RuleShape] = Field({})
    remove: list[Text] = Field([], description="Ids of entries and cases to delete.")
    cases: list[CaseShape] = Field([])
    prose: list[Text] = Field([], description="Ids of statements that stay prose.")
    dropped: dict[str, Text] = Field({}, description="By statement id: why it cannot be enforced.")


@dataclass(frozen=True)
class LiftResponse:
    document: Document  # its data reads as if it came from YAML
    shape: ResponseShape

    def entries(self, section: str) -> dict[str, Any]:
        entries: dict[str, Any] = self.document.data.get(section, {})
        return entries

    @property
    def entry_ids(self) -> set[str]:
        return {id for section in SECTIONS for id in self.entries(section)}

    @property
    def cases(self) -> list[dict[str, Any]]:
        cases: list[dict[str, Any]] = self.document.data.get("cases", [])
        return cases


def response_text(data: bytes, name: str) -> str:
    if len(data) > FILE_BYTES:
        raise too_large(name, FILE_BYTES)
    return decode(data, name)


def parse_response(text: str, name: str) -> LiftResponse:
    document = parse_json(_without_chatter(text), name)
    document = replace(document, data=_as_yaml(document.data))
    return LiftResponse(document, validate(ResponseShape, document.data, document))


def _without_chatter(text: str) -> str:
    """Agents like to fence their JSON, or to introduce it. Line numbers are kept."""
    if text.lstrip().startswith("{") and text.rstrip().endswith("}"):
        return text
    fenced = list(re.finditer(r"^```(?:json)?\s*^(\{.*?\})\s*^```", text, re.M | re.S))
    found = fenced[-1] if fenced else re.search(r"^(\{.*\})", text, re.M | re.S)
    return "\n" * text.count("\n", 0, found.start(1)) + found[1] if found else text


def _as_yaml(value: Any, depth: int = 0) -> Any:
    if isinstance(value, dict):
        # On a section, an entry or a case, null says that the key is not used.
        kept = (it for it in value.items() if it[1] is not None or depth > 2 or it[0] == "is")
        return {key: _as_yaml(item, depth + 1) for key, item in kept}
    if isinstance(value, list):
        return [_as_yaml(item, depth + 1) for item in value]
    return value if isinstance(value, str) else Plain(json.dumps(value))
