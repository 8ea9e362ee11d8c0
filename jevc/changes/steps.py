"""Required steps."""

from collections.abc import Iterable, Mapping
from typing import Any

from jevc.program.change import FileChange
from jevc.program.model import Program, Step, Truth


class Rehearsal:
    def __init__(self, program: Program) -> None:
        self.files: list[FileChange] = []

    def add_files(self, files: Iterable[FileChange]) -> None:
        self.files += files

    def add_call(self, state: Mapping[str, Any]) -> None:
        pass

    def is_missing(self, step: Step) -> Truth:
        return None
