"""The patches of `apply_patch`, as one call for each file."""

import re

from jevc.errors import StateError
from jevc.session.calls import TextEdit, ToolCall

# The hosts accept a header that is indented, though inside a hunk that would be a line of context.
_HEADER = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File:(.*)\n?", re.MULTILINE)
_MOVE = re.compile(r"^[ \t]*\*\*\* Move to:(.*)\n?", re.MULTILINE)
_HUNK = re.compile(r"^@@.*\n?", re.MULTILINE)


def patch_calls(patch: str) -> list[ToolCall]:
    _, *parts = _HEADER.split(patch.replace("\r\n", "\n"))
    if not parts:
        raise StateError("the patch names no file")
    calls = []
    for action, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path, added = name.strip(), _lines(body, "+")
        if action == "Add":
            calls.append(ToolCall({"tool": "Write", "path": path, "content": added}, whole=added))
        elif action == "Delete":
            calls.append(ToolCall(_edit_state(path, ""), deletes=True))
        else:
            calls += _updates(path, body, added)
    return calls


def _updates(path: str, body: str, added: str) -> list[ToolCall]:
    edits = []
    for hunk in _HUNK.split(_MOVE.sub("", body)):
        old, new = _lines(hunk, " -"), _lines(hunk, " +")
        if old and new:  # the file's last line may have no end
            old, new = old.removesuffix("\n"), new.removesuffix("\n")
        if old != new:
            edits.append(TextEdit(old, new, False))
    move = _MOVE.search(body)
    if move is None:
        return [ToolCall(_edit_state(path, added), edits=tuple(edits))]
    return [
        ToolCall(_edit_state(path, "")),  # it is written too, and its text lives on
        ToolCall(_edit_state(move[1].strip(), added), edits=tuple(edits), moved_from=path),
    ]


def _edit_state(path: str, added: str) -> dict[str, str]:
    return {"tool": "Edit", "path": path, "content": added.removesuffix("\n")}


def _lines(body: str, marks: str) -> str:
    """The lines that have one of these marks. An empty line is context."""
    kept = []
    for line in body.rstrip("\n").split("\n") if body else ():
        if (line or " ")[0] in marks:
            kept.append(f"{line[1:]}\n")
    return "".join(kept)
