"""One tool call of any host, in one vocabulary."""

from typing import Any, NamedTuple


class TextEdit(NamedTuple):
    old: str
    new: str
    everywhere: bool = False
    is_lines: bool = False  # `old` stands for whole lines, each with its end


class ToolCall(NamedTuple):
    """`edits`, `whole`, `deletes` and `moved_from` concern the file at the state's `path`."""

    state: dict[str, Any]
    edits: tuple[TextEdit, ...] = ()  # to apply to the file on disk, in order
    whole: str | None = None  # the file's new text
    deletes: bool = False
    moved_from: str | None = None  # the file whose text `edits` start from, spelled as `path` is
    other_names: tuple[str, ...] = ()  # of the tool, where the host's name can be read in many ways
