"""A file tool's call, applied in memory to the file on disk."""

from functools import partial

from jevc.changes.files import plain_text
from jevc.changes.shown import written_paths
from jevc.matching.call import Call
from jevc.program.change import FileChange, Texts, no_text
from jevc.program.model import Program
from jevc.session.calls import ToolCall
from jevc.session.worktree import Worktree


def edited_files(program: Program, call: ToolCall, worktree: Worktree) -> list[FileChange] | None:
    """None if the call is no edit that its host spells out."""
    if not (call.edits or call.deletes or call.moved_from or call.whole is not None):
        return None
    files = []
    for path in _from_root(program, call, call.state.get("path")):
        origins = _from_root(program, call, call.moved_from)[:1]
        texts = partial(_texts, call, worktree, path, origins[0] if origins else path)
        files += [FileChange(origin, "deleted", no_text) for origin in origins]
        if call.deletes:
            files.append(FileChange(path, "deleted", texts))
        else:
            files.append(
                FileChange(path, "modified" if worktree.exists(path) else "created", texts)
            )
    return files


def _from_root(program: Program, call: ToolCall, path: str | None) -> list[str]:
    """Empty for a path outside the project."""
    if path is None:
        return []
    writing = Call.of(program, {"tool": "Write", "path": path, "cwd": call.state.get("cwd")})
    return written_paths(writing, writing.actions[-1])


def _texts(call: ToolCall, worktree: Worktree, path: str, origin: str) -> Texts:
    if worktree.is_textless(path):
        return no_text()
    before = after = worktree.stored_text(origin) or ""
    if call.deletes or call.whole is not None:
        return Texts(before, call.whole or "")
    for edit in call.edits:
        old, new = plain_text(edit.old), plain_text(edit.new)
        lines = "\n" + _extended(after, "")
        if old and edit.is_lines and f"\n{old}" in lines:
            after = lines.replace(f"\n{old}", f"\n{new}", 1)[1:]
        elif old and not edit.is_lines and old in after:
            after = after.replace(old, new, -1 if edit.everywhere else 1)
        else:  # an insertion, or a host that matches loosely: the two sides still compare
            before, after = _extended(before, old), _extended(after, new)
    return Texts(before, after)


def _extended(text: str, more: str) -> str:
    return f"{text}\n{more}" if text and not text.endswith("\n") else text + more
