"""What generators write beside the members of an enum."""

import json
import re
from collections.abc import Sequence
from typing import Any

from jevc.schema.refs import Site
from jevc.wire.questions import texts

_MEMBER_DESCRIPTIONS = ("enumDescriptions", "x-enum-descriptions", "x-enumDescriptions")
_LABELS = re.compile(r"enum.*(name|label|title|desc|comment|element)|(ms-|fern-|meta:)enum$", re.I)


def member_descriptions(site: Site, values: Sequence[Any]) -> list[str | None]:
    given = next(filter(None, map(site.keywords.get, _MEMBER_DESCRIPTIONS)), None)
    if isinstance(given, dict):
        given = [given.get(_text(value)) for value in values]
    if not isinstance(given, list) or len(given) != len(values):
        return [None] * len(values)
    return [(text.strip() or None) if isinstance(text, str) else None for text in given]


def label_keywords(parts: list[Site]) -> list[tuple[Site, str]]:
    """Every generator has its own: `x-enum-varnames`, `enumNames`, `meta:enum`, `x-ms-enum`."""
    found = []
    for part in parts:
        for keyword, value in part.keywords.items():
            if _LABELS.search(keyword) and value and isinstance(value, list | dict):
                found.append((part, keyword))
    return found


def label_entries(given: Any, values: Sequence[Any]) -> list[Any] | None:
    """What such a keyword holds for each value. None if it cannot be paired with them."""
    if isinstance(given, dict) and isinstance(given.get("values"), list):
        given = given["values"]
    by_value = given if isinstance(given, dict) else _by_value(given, values)
    if by_value is None:
        return None
    return [by_value.get(_text(value)) for value in values]


def _by_value(entries: list[Any], values: Sequence[Any]) -> dict[str, Any] | None:
    if all(isinstance(entry, dict) and "value" in entry for entry in entries):
        return {_text(entry["value"]): entry for entry in entries}
    if len(entries) != len(values):  # a nullable enum has no name for null
        values = [value for value in values if value is not None]
    if len(entries) != len(values):
        return None
    return dict(zip(map(_text, values), entries, strict=True))


def member_labels(parts: list[Site], values: Sequence[Any]) -> list[str | None]:
    found: list[list[str]] = [[] for _ in values]
    keywords = label_keywords(parts)
    for part, keyword in keywords:
        for labels, entry in zip(
            found, label_entries(part.value[keyword], values) or (), strict=False
        ):
            labels += _label_texts(entry)
    for part, keyword in keywords:  # `x-enum-comments` is by name, not by value
        given = part.value[keyword]
        for labels in found:
            if labels and isinstance(given, dict):
                labels += _label_texts(given.get(labels[0]))
    return [telling(labels, value) for labels, value in zip(found, values, strict=True)]


def _label_texts(entry: Any) -> list[str]:
    if isinstance(entry, dict):
        return list(texts([entry.get(key) for key in ("name", "title", "label", "description")]))
    return [entry] if isinstance(entry, str) else []


def telling(labels: list[str], value: Any) -> str | None:
    """The labels, less those that only respell the value or an earlier label."""
    kept = {letters(_text(value)): "", "": ""}
    for label in labels:
        kept.setdefault(letters(label), label.strip())
    return ": ".join(filter(None, kept.values())) or None


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
