"""Collects the findings in one document, so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from jevc.files.document import Document, Key
from jevc.findings.model import Check, Finding, InvalidInput
from jevc.spec.syntax import SECTIONS


class Collector:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.all: list[Finding] = []

    def add(self, check: Check, keys: tuple[Key, ...], message: str, help: str) -> None:
        entry = str(keys[1]) if len(keys) > 1 and keys[0] in SECTIONS else None
        self.all.append(check.at(self.document.locate(*keys), message, help, entry))

    def add_at_key(self, check: Check, keys: tuple[Key, ...], message: str, help: str) -> None:
        self.all.append(check.at(self.document.locate_key(*keys), message, help))

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            self.all.extend(error.findings)
