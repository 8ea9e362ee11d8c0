"""The tool calls in the transcripts that Claude Code and Codex keep, read a row at a time."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from jevc.limits import FILE_BYTES

Row = dict[str, Any]

# Some versions of Codex wrap their calls in JavaScript, most often with literal arguments.
_SCRIPTED_CALL = re.compile(r"\btools\.(exec_command|apply_patch)\(\s*")
_SCRIPTED_ARGUMENT = re.compile(r"""[{,]\s*["']?(cmd|workdir)["']?\s*:\s*(?=")""")
_CLAUDE_ROWS = ("user", "system", "summary", "progress", "file-history-snapshot")
_CODEX_SHELLS = ("exec_command", "shell_command", "shell")
_CODEX_BOOKKEEPING = ("write_stdin", "update_plan", "wait")  # no hook sees these


class NotUnderstood(Exception):
    """A row is not in a format that we know."""


class ToolUse(NamedTuple):
    id: str | None
    name: str
    input: Row  # as the host's hook would get it
    cwd: str | None = None  # if it has one of its own


class PastCall(NamedTuple):
    host: str
    id: str | None  # a call that is stored twice has the same one
    payload: Row  # shaped like a hook's
    branch: str | None
    line: int


@dataclass
class Transcript:
    """One file, and what its rows so far have said of the session."""

    path: str
    start: str | None = None  # the folder in which the session began
    cwd: str | None = None
    branch: str | None = None
    understood: int = 0
    skipped: int = 0

    def calls(self, is_wanted: Callable[[str], bool]) -> Iterator[PastCall]:
        """Stops as soon as the session turns out to have begun in a folder that is not wanted."""
        with open(self.path, "rb") as file:
            for number, line in enumerate(_lines(file), 1):
                if line.isspace():
                    continue
                try:
                    calls = self._row_calls(line, number)
                except (NotUnderstood, ValueError, RecursionError):
                    self.skipped += 1
                    continue
                if self.start and not is_wanted(self.start):
                    self.understood = self.skipped = 0
                    return
                self.understood += 1
                yield from calls

    def skip_row(self) -> None:
        """The last row turns out to hold a call that cannot be read."""
        self.understood = max(0, self.understood - 1)
        self.skipped += 1

    def _row_calls(self, line: bytes, number: int) -> list[PastCall]:
        row = _mapping(json.loads(line))
        if "payload" in row:
            host, uses = "codex", self._codex_uses(row)
        else:
            host, uses = "claude", self._claude_uses(row)
        calls = []
        for use in uses:
            cwd = os.path.join(_text(self.cwd), _folder(use.cwd)) if use.cwd else _text(self.cwd)
            payload = {"tool_name": use.name, "tool_input": use.input, "cwd": cwd}
            calls.append(PastCall(host, use.id, payload, self.branch, number))
        return calls

    def _note_place(self, cwd: Any, branch: Any) -> None:
        if cwd:
            self.cwd = _folder(cwd)
            self.start = self.start or self.cwd
        if isinstance(branch, str):
            self.branch = None if branch in ("", "HEAD") else branch

    def _claude_uses(self, row: Row) -> list[ToolUse]:
        kind = _text(row.get("type"))
        self._note_place(row.get("cwd"), row.get("gitBranch"))
        match row:
            case {"type": "progress", "data": {"message": dict(nested)}}:  # a subagent's row
                return self._claude_uses(nested)
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                return _claude_blocks(blocks)
            case {"type": "assistant", "message": {"content": str()}}:
                return []
        is_claudes = kind in _CLAUDE_ROWS or "sessionId" in row
        if kind == "assistant" or not is_claudes:
            raise NotUnderstood
        return []

    def _codex_uses(self, row: Row) -> list[ToolUse]:
        kind, payload = _text(row.get("type")), _mapping(row["payload"])
        if kind in ("session_meta", "turn_context"):
            git = payload.get("git")
            self._note_place(
                payload.get("cwd"), git.get("branch") if isinstance(git, dict) else None
            )
        if kind != "response_item":
            return []
        id = _optional_text(payload.get("call_id"))
        if payload.get("type") == "function_call":
            arguments = _mapping(json.loads(_text(payload.get("arguments"))))
            return _codex_function(id, _text(payload.get("name")), arguments)
        if payload.get("type") == "custom_tool_call":
            return _codex_custom(id, _text(payload.get("name")), _text(payload.get("input")))
        if id and not _text(payload.get("type")).endswith("_output"):  # a call of another kind
            raise NotUnderstood
        return []


def _claude_blocks(blocks: list[Any]) -> list[ToolUse]:
    uses = []
    for block in map(_mapping, blocks):
        if block.get("type") == "tool_use":
            id = _optional_text(block.get("id"))
            uses.append(ToolUse(id, _text(block.get("name")), _mapping(block.get("input"))))
    return uses


def _codex_function(id: str | None, name: str, arguments: Row) -> list[ToolUse]:
    if name in _CODEX_BOOKKEEPING:
        return []
    if name == "apply_patch":
        return _codex_custom(id, name, _text(arguments.get("input")))
    if name not in _CODEX_SHELLS:
        return [ToolUse(id, name, arguments)]
    command = arguments.get("cmd", arguments.get("command"))
    if isinstance(command, list):
        command = shlex.join(map(_text, command))
    workdir = _optional_text(arguments.get("workdir"))
    return [ToolUse(id, "Bash", {"command": _text(command)}, workdir)]


def _codex_custom(id: str | None, name: str, text: str) -> list[ToolUse]:
    if name == "apply_patch":
        return [ToolUse(id, name, {"command": text})]
    if name != "exec":
        raise NotUnderstood
    uses = []
    _, *parts = _SCRIPTED_CALL.split(text)
    for index, (tool, rest) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        part_id = id and f"{id}.{index}"
        if tool == "apply_patch":
            uses += _codex_custom(part_id, tool, _text(_literal_at(rest, 0)))
        else:
            uses += _codex_function(part_id, tool, _scripted_arguments(rest))
    return uses


def _scripted_arguments(script: str) -> Row:
    """The literal arguments of the object that `script` starts with, whose keys may be bare."""
    arguments: Row = {}
    for key in _SCRIPTED_ARGUMENT.finditer(script):
        arguments.setdefault(key[1], _literal_at(script, key.end()))
    return arguments


def _literal_at(script: str, start: int) -> Any:
    value, end = json.JSONDecoder().raw_decode(script, start)
    if not re.compile(r"\s*[,})]").match(script, end):
        raise NotUnderstood  # it is only a part of an expression
    return value


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only the start, which is then no JSON."""
    while line := file.readline(FILE_BYTES):
        yield line
        while line and not line.endswith(b"\n"):
            line = file.readline(FILE_BYTES)


def _mapping(value: Any) -> Row:
    if not isinstance(value, dict):
        raise NotUnderstood
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise NotUnderstood
    return value


def _folder(value: Any) -> str:
    if b"\0" in os.fsencode(_text(value)):
        raise NotUnderstood
    return os.path.normpath(_text(value))


def _optional_text(value: Any) -> str | None:
    return None if value is None else _text(value)
