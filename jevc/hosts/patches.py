"""The patches of `apply_patch`, as one call for each file."""

import re

from jevc.errors import StateError
from jevc.session.calls import TextEdit, ToolCall

# The hosts accept a header that is indented, though inside a hunk that would be a line of context.
_HEADER = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File:(.*)\n?", re.MULTILINE)
_MOVE = re.compile(r"^[ \t]*\*\*\* Move to:(.*)\n?", re.MULTILINE)
_HUNK = re.compile(r"^@@.*\n?", re.MULTILINE)
_SAME_TEXT = (TextEdit("", ""),)  # with no edit at all, `content` would be taken for the whole file


def patch_calls(patch: str) -> list[ToolCall]:
    _, *parts = _HEADER.split(patch.replace("\r\n", "\n"))
    if not parts:
        raise StateError("the patch names no file")
    calls: list[ToolCall] = []
    for action, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path, added = name.strip(), _lines(body, "+")
        if action == "Add":
            # To delete a file and add it again is how a patch rewrites one.
            calls = [call for call in calls if not (call.deletes and call.state["path"] == path)]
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
        if old != new:
            edits.append(TextEdit(old, new, is_lines=True))
    update = ToolCall(_edit_state(path, added), edits=tuple(edits) or _SAME_TEXT)
    move = _MOVE.search(body)
    if move is None:
        return [update]
    return [
        ToolCall(_edit_state(path, ""), edits=_SAME_TEXT),  # written too, and its text lives on
        update._replace(state=_edit_state(move[1].strip(), added), moved_from=path),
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
