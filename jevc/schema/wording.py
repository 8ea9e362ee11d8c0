"""The words of a mapped question. The model never sees an id, so they must say which field it is.

No backticks are added: in a question they name a field of the state.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from jevc.schema.labels import letters
from jevc.schema.refs import Site
from jevc.schema.shapes import Parts, text_of

NONE_CRITERION = "None of the other options applies, or there is nothing to tell by."
_UNDESCRIBED = {
    "noul": 'Is "{}" true?',
    "choice": 'Which option is right for "{}"?',
    "score": 'Which level is right for "{}"?',
}
_LONGEST_ASIDE = 120


@dataclass(frozen=True)
class Field:
    """A place in the instance."""

    sites: Parts  # its schemas; the first is where the property is written
    steps: tuple[str, ...] = ()  # of its id, which has a step for each arm of a union
    path: tuple[str, ...] = ()  # in the instance
    context: tuple[str, ...] = ()  # the objects and arms around it, in words
    condition: tuple[str, ...] = ()  # the tags that choose those arms
    is_required: bool = True
    described: tuple[Site, ...] = ()  # the schemas at and around it that have a description

    @property
    def id(self) -> str:
        return ".".join(self.steps) or "value"

    @property
    def site(self) -> Site:
        return self.sites[0]

    @property
    def label(self) -> str:
        name = self.path[-1] if self.path else "the answer"
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[\s_-]+", " ", name).strip().lower() or name
        title = text_of(self.sites[:1], "title") if self.path else None
        # Pydantic makes a title from every name, and gives an inlined enum that of its class.
        if title and " " in title and letters(title) != letters(name):
            return title
        return words

    def with_descriptions(self, parts: Parts) -> "Field":
        described = [part for part in parts if text_of([part])]
        return replace(self, described=(*self.described, *described))

    def inside(self) -> "Field":
        """This object, as what its own fields are about."""
        if not self.path:
            return self
        aside = text_of(self.sites[:1]) or ""
        is_short = 0 < len(aside) <= _LONGEST_ASIDE and "\n" not in aside
        label = f"{self.label} ({aside.removesuffix('.')})" if is_short else self.label
        return replace(self, context=(*self.context, label))

    def child(self, name: str, sites: Parts, is_required: bool = True) -> "Field":
        steps, path = (*self.steps, name_of(name)), (*self.path, name)
        return Field(sites, steps, path, self.context, self.condition, is_required, self.described)

    def arm(self, tag: "Field", values: list[Any]) -> "Field":
        either = " or ".join(map(literal, values))
        return replace(
            self,
            steps=(*self.steps, name_of(values[0])),
            context=(*self.context, f"if {tag.label} is {either}"),
            condition=(*self.condition, f"`{'.'.join(tag.path)}` is {either}"),
        )


def literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def shown(keyword: str) -> str:
    return "`if`/`then`" if keyword == "if" else f"`{keyword}`"


def name_of(value: Any) -> str:
    """A value as the name of an option, or as a step of an id."""
    return (value or "(empty)") if isinstance(value, str) else literal(value)


def instructions(field: Field, kind: str, description: str | None) -> str:
    return _about(field.context, description or _UNDESCRIBED[kind].format(field.label))


def member_instructions(
    field: Field, description: str | None, value: Any, means: str | None
) -> str:
    question = f'Does {literal(value)} belong in "{field.label}"?'
    meaning = means and f"{literal(value)} means: {means}"
    return _about(field.context, "\n".join(filter(None, (question, description, meaning))))


def distinct(texts: Mapping[str, str], labels: Mapping[str, str]) -> dict[str, str]:
    """Instructions by id, where those that read alike now start with their field's name."""
    result = dict(texts)
    for names in (labels, {id: id for id in texts}):
        counts = Counter(result.values())
        result |= {id: f"{names[id]}: {texts[id]}" for id in texts if counts[result[id]] > 1}
    return result


def _about(context: tuple[str, ...], text: str) -> str:
    return f"{', '.join(context)}: {text}" if context else text
