"""A tool call as the things that it does: each simple command, or one use of a file tool."""

# ruff: noqa: SIM905 (a list of words reads best as text)

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard

from jevc.shell import searches
from jevc.shell.effects import Effect, Seen, in_folder, program_effects, redirect_effects
from jevc.shell.git import git_folder
from jevc.shell.model import COMPUTED, WILD, Command, Run, Words, is_plain, resolved
from jevc.shell.options import Arguments, split_arguments
from jevc.shell.wrappers import own_words

# Tool names, in lower case and without underscores.
_POWERSHELL_TOOLS = frozenset("powershell pwsh".split())
_SHELL_TOOLS = _POWERSHELL_TOOLS.union(
    "bash sh shell terminal localshell execcommand shellcommand runshellcommand "
    "runterminalcmd runinterminal executecommand".split()
)
_WRITING_TOOLS = frozenset(
    "write edit multiedit notebookedit writefile editfile createfile deletefile replace "
    "applypatch".split()
)
_READING_TOOLS = frozenset("read notebookread readfile view".split())
_SEARCHING_TOOLS = frozenset("grep searchfilecontent".split())
_TOOLS_THAT_OPEN_NO_FILE = frozenset(
    "glob ls listdir listdirectory webfetch websearch task agent todowrite taskcreate taskupdate "
    "askuserquestion exitplanmode skill toolsearch".split()
)

_NO_ARGUMENTS = ("tool", "cwd", "branch", "request")
_COMMAND_KEYS = ("command", "cmd", "argv")
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")  # globs have no Windows drives
_NO_PATH = r"\n|^[^/]*\s.*\s|^\w+://"  # text, a sentence, a URL
_AROUND_PATH = r"^--?[\w-]+=|^@|(?::\d+|#L\d+)[\d:L-]{0,32}$"  # `--file=a`, `@a`, `a:12`, `a#L12`
_LONGEST_PATH = 4096


class Reading(NamedTuple):
    """One way in which an action may go."""

    folder: str  # from the root, or absolute; after `git -C`
    effects: tuple[Effect, ...] = ()  # their paths start from the root too
    run: Run | None = None
    arguments: Arguments | None = None


class Action(NamedTuple):
    readings: tuple[Reading, ...]  # a test holds for the action if it holds for each of them
    command: Command | None = None

    @property
    def is_readable(self) -> bool:
        return bool(self.readings)


UNREADABLE = Action(())


def actions_of(state: Mapping[str, Any], wrappers: Words = ()) -> list[Action]:
    tool, line, cwd = state.get("tool"), state.get("command"), start_folder(state)
    name = tool.lower().replace("_", "") if isinstance(tool, str) else None
    if name in _SHELL_TOOLS:
        return _of_line(line, cwd, wrappers, name in _POWERSHELL_TOOLS) or [Action((Reading(cwd),))]
    effects = _of_known_tool(name, state)
    lines = [] if line is None and name else [line]
    if effects is None:
        arguments = _arguments(state)
        lines = list(_commands(arguments)) or lines
        texts = [text for text in _texts(arguments) if text not in lines]
        effects = _mentions(texts + [re.sub(_AROUND_PATH, "", text) for text in texts])
        if state.get("path") is not None:
            effects += _either_way(_path(state["path"]), "maybe")
    actions = []
    for line in lines:
        actions += _of_line(line, cwd, wrappers, is_powershell=False)
    placed = tuple(in_folder(effect, cwd) for effect in effects)
    return [*actions, Action((Reading(cwd, placed),))]


def start_folder(state: Mapping[str, Any]) -> str:
    return "" if state.get("cwd") is None else _path(state["cwd"])


def _of_line(line: object, cwd: str, wrappers: Words, is_powershell: bool) -> list[Action]:
    from jevc.shell.commands import simple_commands

    if _is_word_list(line):
        line, is_powershell = _as_line(line), False
    if not isinstance(line, str):
        return [UNREADABLE]
    commands = simple_commands(line, cwd, wrappers, is_powershell)
    if commands is None:
        return [UNREADABLE]
    may_climb = "../" in line
    actions = []
    for command in commands:
        readings = [_of_run(run, command.is_powershell, may_climb) for run in command.runs]
        actions.append(Action(tuple(readings), command))
    return actions


def _of_run(run: Run, is_powershell: bool, may_climb: bool) -> Reading:
    arguments = split_arguments(own_words(run.words))
    inner = git_folder(arguments)
    folder = resolved(run.folder, inner) if inner else run.folder
    effects = [in_folder(effect, folder) for effect in program_effects(arguments)]
    for redirect in run.redirects:
        effects += [in_folder(effect, run.folder) for effect in redirect_effects(redirect)]
    if is_powershell:
        effects += [in_folder(effect, run.folder) for effect in _mentions(_pieces(run))]
    if may_climb:
        effects = list(map(_without_known_start, effects))
    return Reading(folder, tuple(effects), run, arguments)


def _without_known_start(effect: Effect) -> Effect:
    """On a line that has a `../`, a computed part may lead out of the folder before it."""
    _, computed, rest = effect.path.partition(COMPUTED)
    return effect._replace(path=computed + rest) if computed else effect


def _pieces(run: Run) -> list[str]:
    """Each word, and each part of one that could be a path."""
    pieces = []
    for word in (*run.words[1:], *(redirect.target for redirect in run.redirects)):
        word = re.sub(r"[*?]", WILD, word)
        pieces += [word, *re.split(r"""[\s'"(),;=:@]+""", word)]
    return pieces


def _of_known_tool(name: str | None, state: Mapping[str, Any]) -> list[Effect] | None:
    path = state.get("path")
    if name in _WRITING_TOOLS:
        return [Effect("writes", _path(path) or COMPUTED)]
    if name in _READING_TOOLS:
        return [Effect("reads", _path(path) or COMPUTED)]
    if name in _SEARCHING_TOOLS:
        start = _path(path or ".")
        named = searches.filtered([start], _filters(state.get("glob")))
        return [Effect("reads", start), *(Effect("reads", path, seen="filter") for path in named)]
    return [] if name in _TOOLS_THAT_OPEN_NO_FILE else None


def _filters(glob: object) -> list[str]:
    """One text may hold several, with blanks or commas between them."""
    return re.findall(r"(?:\{[^}]*\}|[^\s,])+", " ".join(_texts(glob)))


def _arguments(state: Mapping[str, Any]) -> dict[str, Any]:
    """A hook hands on an unknown tool's other arguments as JSON in `content`."""
    arguments = {key: value for key, value in state.items() if key not in _NO_ARGUMENTS}
    content = arguments.get("content")
    if isinstance(content, str) and content.startswith("{"):
        import json

        try:
            return {**arguments, "content": None, **json.loads(content)}
        except (ValueError, RecursionError):
            pass
    return arguments


def _nodes(value: object) -> Iterator[object]:
    stack = [value]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Mapping):
            stack += node.values()
        elif isinstance(node, list | tuple):
            stack += node


def _texts(value: object) -> Iterator[str]:
    for node in _nodes(value):
        if isinstance(node, str):
            yield node
        elif isinstance(node, Mapping):  # files may be given as a map from path to content
            yield from (key for key in node if isinstance(key, str) and re.search(r"[./]", key))


def _commands(arguments: Mapping[str, Any]) -> Iterator[str | Sequence[str]]:
    for node in _nodes(arguments):
        if not isinstance(node, Mapping):
            continue
        for key in _COMMAND_KEYS:
            command, more = node.get(key), node.get("args")
            if isinstance(command, str) and _is_word_list(more):
                yield f"{command} {_as_line(more)}"
            elif command and (isinstance(command, str) or _is_word_list(command)):
                yield command


def _as_line(words: Sequence[str]) -> str:
    import shlex

    return shlex.join(words)


def _is_word_list(value: object) -> TypeGuard[Sequence[str]]:
    return isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)


def _mentions(texts: list[str]) -> list[Effect]:
    """Nothing says which of them are paths, or what is done to them."""
    effects = []
    for text in dict.fromkeys(texts):
        if text.startswith("file://"):
            from urllib.parse import unquote

            text = unquote(text.removeprefix("file://"))
        if text and len(text) <= _LONGEST_PATH and not re.search(_NO_PATH, text):
            path = _DRIVE.sub(f"{COMPUTED}/", text, count=1).replace("\\", "/")
            effects += _either_way(path, "guessed")
    return effects


def _either_way(path: str, seen: Seen) -> list[Effect]:
    return [Effect("reads", path, seen=seen), Effect("writes", path, seen=seen)]


def _path(value: object) -> str:
    return (
        value
        if isinstance(value, str) and is_plain(value) and not _DRIVE.match(value)
        else COMPUTED
    )
