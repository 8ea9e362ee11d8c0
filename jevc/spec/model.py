"""A loaded spec: its Program, and all that the passes need to point at a line."""

import posixpath
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from jevc.files.document import Document, Key
from jevc.files.naming import lock_path
from jevc.findings.model import Finding, Location
from jevc.program.model import TOOL_CALL, Program
from jevc.prose.lock import Lock
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Resolution
from jevc.spec.selection import Selection
from jevc.spec.syntax import SECTIONS, EntryShape, SpecShape

if TYPE_CHECKING:
    from jevc.schema.field_fates import Mapped


class EmitRequest(NamedTuple):
    target: str
    only: tuple[str, ...] | None
    to: str | None  # relative to the root
    keys: tuple[Key, ...]  # where the spec asks for it
    protect: bool = True
    if_missing: Literal["ask", "warn"] = "ask"


@dataclass(frozen=True)
class Spec:
    """Every path here is relative to the root."""

    path: str
    document: Document
    shape: SpecShape  # as written
    program: Program
    prompts: Selection
    prose: Prose
    lock: Lock
    resolution: Resolution
    mapped: "Mapped | None"
    out: str
    recording: str | None
    emit: tuple[EmitRequest, ...]
    findings: tuple[Finding, ...]  # findings that leave the Program usable

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def lock_path(self) -> str:
        return lock_path(self.path)

    @property
    def review(self) -> Literal["rules", "all", "none"]:
        return self.shape.review or ("rules" if self.program.state == TOOL_CALL else "all")

    @property
    def entries(self) -> dict[str, EntryShape]:
        return {id: entry for _, id, entry in self.shape.entries()}

    def section(self, id: str) -> str | None:
        """The section that holds the entry; None for a schema's decision with no override."""
        return next((name for name in SECTIONS if id in getattr(self.shape, name)), None)

    def locate(self, id: str, *keys: Key) -> Location:
        """A pattern, decision or rule, or a key inside it. A schema's wording is in the schema."""
        section = self.section(id)
        is_written = section and (not keys or keys[0] in self.document.node(section, id).children)
        if not is_written and self.mapped and id in self.mapped.locations:
            return self.mapped.locations[id]
        return self.document.locate(section or "", id, *keys)
