"""The account of one mapping: every field ends as a decision, in the residual, or dropped."""

import posixpath
from dataclasses import dataclass, replace
from typing import Any, Literal

from jevc.files.source import relative
from jevc.findings.catalog.schema import (
    ID_COLLISION,
    UNKEPT_CONSTRAINT,
    UNMAPPED_FIELD,
    UNSENT_DESCRIPTION,
)
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.findings.wording import counted
from jevc.program.model import Citation, Decision
from jevc.schema.labels import label_entries, label_keywords, letters
from jevc.schema.refs import Schemas, Site
from jevc.schema.residual import Outline
from jevc.schema.shapes import Member, Parts, first
from jevc.schema.wording import NONE_CRITERION, Field, distinct, literal, name_of, shown
from jevc.wire.questions import BACKGROUND, Kind, texts

Fate = Literal["residual", "dropped"]

_PYDANTIC_1_FILLER = "An enumeration."


@dataclass(frozen=True)
class Left:
    """A field that is not a decision, or a constraint that the decoder does not keep."""

    id: str
    fate: Fate
    reason: str
    source: Citation
    location: Location


@dataclass(frozen=True)
class Mapped:
    decisions: dict[str, Decision]
    locations: dict[str, Location]  # of each decision's property
    decoder: dict[str, Any]  # see jevc.program.decoding
    residual: str
    left: tuple[Left, ...]
    findings: tuple[Finding, ...]  # warnings


class Ledger:
    def __init__(self, schemas: Schemas, named_at: Location, descriptions: str | None) -> None:
        self._schemas = schemas
        self._descriptions = descriptions
        self._unsent: dict[Location, None] = {}
        self._folder = posixpath.dirname(named_at.file)
        self._outline = Outline(schemas)
        self._decisions: dict[str, Decision] = {}
        self._claims: dict[str, tuple[Field, str]] = {}
        self._left: list[Left] = []
        self._warnings: list[Finding] = []
        self._errors: list[Finding] = []
        self._files: dict[str, str] = {}

    def decide(
        self,
        field: Field,
        kind: Kind,
        instructions: str,
        criteria: Any = None,
        offset: int = 0,
        member: Member | None = None,
    ) -> str:
        id = f"{field.id}.{name_of(member.value)}" if member else field.id
        self._schemas.spend(sum(map(len, texts([id, instructions, criteria]))) // 200)
        self._claim(id, field, f"the member {literal(member.value)} of " if member else "")
        sources = (self._cite(field.site),)
        self._decisions[id] = Decision(
            id, kind, instructions, criteria, mapped=True, offset=offset, sources=sources
        )
        return id

    def meaning(self, member: Member) -> str | None:
        """The member's criterion."""
        description = member.description or ""
        if not member.label or letters(member.label) in letters(description):
            return member.description
        if self._descriptions != "all":
            self._unsent[member.site.location("enum")] = None
            return member.description
        if letters(description) in letters(member.label):
            return member.label
        return f"{member.label}: {description}"

    def check_labels(self, parts: Parts) -> None:
        values = first(parts, "enum")
        for part, keyword in label_keywords(parts):
            if values and label_entries(part.value[keyword], values) is None:
                message = f"`{keyword}` is left out: it has not one entry for each member"
                help = "correct it, or the code that generates this file"
                self._warnings.append(UNSENT_DESCRIPTION.at(part.location(keyword), message, help))

    def leave(self, field: Field, fate: Fate, reason: str) -> None:
        self._claim(field.id, field, "")
        self._left.append(
            Left(field.id, fate, reason, self._cite(field.site), field.site.location())
        )
        if fate == "residual":
            self._outline.add_field(field)

    def warn_unmapped(self, field: Field, reason: str) -> None:
        message = f"`{field.id}` is left to the LLM: {reason}"
        help = "simplify the field, or accept this with `lint: {unmapped-field: off}` in the spec"
        self._warnings.append(UNMAPPED_FIELD.at(field.site.location(), message, help))

    def cannot_keep(self, field: Field, site: Site, keyword: str, fate: Fate, why: str) -> None:
        reason = f"{shown(keyword)} is not kept: {why}"
        cited = self._cite(site, f"/{keyword}")
        self._left.append(Left(field.id, fate, reason, cited, site.location(keyword)))
        subject = f"`{field.id}`" if field.steps else "the schema"
        help = "validate `result.value` in your code, or remove the constraint"
        warning = UNKEPT_CONSTRAINT.at(site.location(keyword), f"in {subject}, {reason}", help)
        self._warnings.append(warning)
        if fate == "residual":
            keywords = ["if", "then", "else"] if keyword == "if" else [keyword]
            self._outline.add_constraint(field, site, keywords)

    def options(self, field: Field, members: list[Member]) -> dict[str, Member]:
        """The members by the names of their options. Null comes last, under a name that is free."""
        options: dict[str, Member] = {}
        null = None
        for member in members:
            if member.value is None:
                null = null or member
                continue
            name = name_of(member.value)
            if name in options:
                both = f"{literal(options[name].value)} and {literal(member.value)}"
                message = f"the members {both} of `{field.id}` both claim the option `{name}`"
                help = "remove or change one of the two in the schema"
                self._errors.append(ID_COLLISION.at(member.site.location(), message, help))
            options[name] = member
        if null:
            name = "null" if "none" in options else "none"
            while name in options:
                name += "_"
            options[name] = replace(null, description=null.description or NONE_CRITERION)
        return options

    def close(self, decoder: dict[str, Any]) -> Mapped:
        if self._errors:
            raise InvalidInput(*self._errors)
        fields = {id: self._claims[id][0] for id in self._decisions}
        worded = distinct(
            {id: decision.instructions for id, decision in self._decisions.items()},
            {id: field.label for id, field in fields.items()},
        )
        decisions = {}
        for id, decision in self._decisions.items():
            decisions[id] = self._with_background(decision._replace(instructions=worded[id]))
        self._warn_unsent()
        return Mapped(
            decisions,
            {id: field.site.location() for id, field in fields.items()},
            decoder,
            self._outline.text(),
            tuple(self._left),
            tuple(dict.fromkeys(self._warnings)),
        )

    def _with_background(self, decision: Decision) -> Decision:
        """Adds the descriptions at and around its field that the question does not hold yet."""
        field, _ = self._claims[decision.id]
        said = "\n".join(texts(decision.question))
        background = []
        for site in field.described:
            text = site.value["description"].strip()
            if text.removesuffix(".") in said or text == _PYDANTIC_1_FILLER:
                continue
            said += f"\n{text}"
            background.append(text)
            if self._descriptions != "all":
                self._unsent[site.location("description")] = None
        if not background or self._descriptions != "all":
            return decision
        instructions = decision.instructions + BACKGROUND + "\n".join(background)
        self._schemas.spend(len(instructions) // 200)
        return decision._replace(instructions=instructions)

    def _warn_unsent(self) -> None:
        if self._descriptions is not None or not self._unsent:
            return
        message = "this text reaches no question, since the spec has a `recording`"
        if len(self._unsent) > 1:
            message += f"; the same holds in {counted(len(self._unsent) - 1, 'more place')}"
        help = (
            "set `schema_descriptions: all` in the spec and run `jevc eval`; to keep "
            "the answers that are recorded already, set `schema_descriptions: fields`"
        )
        self._warnings.append(UNSENT_DESCRIPTION.at(min(self._unsent), message, help))

    def _claim(self, id: str, field: Field, role: str) -> None:
        if id in self._claims:
            both = " and ".join(_claimant(*claim) for claim in (self._claims[id], (field, role)))
            message = f"{both} both claim the id `{id}`"
            help = "rename one of the two in the schema"
            self._errors.append(ID_COLLISION.at(field.site.location(), message, help))
        self._claims[id] = (field, role)

    def _cite(self, site: Site, suffix: str = "") -> Citation:
        if site.path not in self._files:
            self._files[site.path] = relative(site.path, self._folder)
        return Citation(self._files[site.path], site.pointer + suffix)


def _claimant(field: Field, role: str) -> str:
    place = " > ".join(f"`{step}`" for step in field.steps) or "the schema"
    return f"{role}{place} ({field.site.pointer}, line {field.site.location().line})"
