"""A tool call as the things that it does: each simple command, or one use of a file tool."""

# ruff: noqa: SIM905 (a list of words reads best as text)

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from jevc.shell.effects import Effect, Mode, file_effects
from jevc.shell.model import COMPUTED, WILD, Command, joined
from jevc.shell.options import Arguments, split_arguments
from jevc.shell.wrappers import own_words

# Tool names, in lower case and without underscores.
_SHELL_TOOLS = frozenset(
    "bash sh shell powershell terminal localshell execcommand shellcommand runshellcommand "
    "runterminalcmd runinterminal executecommand".split()
)
_WRITING_TOOLS = frozenset(
    "write edit multiedit notebookedit writefile editfile createfile deletefile replace "
    "applypatch".split()
)
_READING_TOOLS = frozenset("read notebookread readfile view".split())
_SEARCHING_TOOLS = frozenset("grep searchfilecontent".split())
_LISTING_TOOLS = frozenset("glob ls listdir listdirectory".split())

_UNREADABLE = re.compile(rf"{WILD}|^[A-Za-z]:[\\/]")  # globs have no Windows drives


class Action(NamedTuple):
    folders: frozenset[str]  # where it may happen, from the root
    effects: tuple[Effect, ...] = ()
    effects_are_certain: bool = True
    command: Command | None = None
    arguments: Arguments | None = None


def actions_of(state: Mapping[str, Any]) -> list[Action | None]:
    """What the call does. None stands for something that cannot be told."""
    tool, line, cwd = state.get("tool"), state.get("command"), _path(state.get("cwd"), "")
    name = tool.lower().replace("_", "") if isinstance(tool, str) else None
    actions: list[Action | None] = []
    if isinstance(line, str):
        actions += _of_line(line, cwd)
    elif line is not None or name is None or name in _SHELL_TOOLS:
        actions.append(None)
    if name not in _SHELL_TOOLS:
        actions.append(_of_file_tool(name, state.get("path"), cwd))
    return actions or [Action(frozenset({cwd}))]


def _of_line(line: str, cwd: str) -> list[Action | None]:
    from jevc.shell.commands import simple_commands

    commands = simple_commands(line)
    return [None] if commands is None else [_of_command(command, cwd) for command in commands]


def _of_command(command: Command, cwd: str) -> Action:
    arguments = split_arguments(own_words(command.words))
    folders = [joined(cwd, folder) for folder in command.folders]
    effects = tuple(file_effects(command, arguments))
    return Action(frozenset(folders), effects, True, command, arguments)


def _of_file_tool(name: str | None, path: object, cwd: str) -> Action:
    modes: tuple[Mode, ...] = ()
    known = True
    if name in _WRITING_TOOLS:
        modes = ("writes",)
    elif name in _READING_TOOLS:
        modes = ("reads",)
    elif name in _SEARCHING_TOOLS:
        modes, path = ("reads",), path or "."
    elif name not in _LISTING_TOOLS and path is not None:
        modes, known = ("reads", "writes"), False
    effects = tuple(Effect(mode, _path(path, COMPUTED) or COMPUTED) for mode in modes)
    return Action(frozenset({cwd}), effects, known)


def _path(value: object, absent: str) -> str:
    if value is None:
        return absent
    return value if isinstance(value, str) and not _UNREADABLE.search(value) else COMPUTED
