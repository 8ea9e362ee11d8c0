"""The simple commands that a shell line may run, and the folders that they run in."""

from jevc.limits import NESTING, SHELL_LINE_CHARACTERS
from jevc.shell.model import (
    COMPUTED,
    WILD,
    Command,
    Group,
    Simple,
    Statement,
    Unparsed,
    is_plain,
    joined,
    program_name,
)
from jevc.shell.options import leading_options, split_arguments
from jevc.shell.parsing import parse
from jevc.shell.tree import Budget
from jevc.shell.wrappers import Script, unwrap

Folders = frozenset[str]

_ANYWHERE = frozenset({COMPUTED})
_UNKNOWN_COMMAND = Command((COMPUTED,), (), (), _ANYWHERE)
_MOST_FOLDERS = 8
_LONGEST_FOLDER = 4096


def simple_commands(line: str) -> list[Command] | None:
    """The commands of a line, each wrapper before what it wraps. None if it cannot be read."""
    if len(line) > SHELL_LINE_CHARACTERS or not is_plain(line):
        return None
    finder = _Finder()
    try:
        statement = parse(line.removeprefix("\ufeff").replace("\r\n", "\n"), finder.budget)
        finder.statement(statement, frozenset({""}), COMPUTED, 0)
    except (Unparsed, RecursionError):
        return None
    return finder.commands


class _Finder:
    """Each method collects commands, and returns the folders that the shell may be in after."""

    def __init__(self) -> None:
        self.budget = Budget()
        self.commands: list[Command] = []

    def statement(
        self, statement: Statement, folders: Folders, stdin: str | None, depth: int
    ) -> Folders:
        if isinstance(statement, Simple):
            for substitution in statement.substitutions:
                self.statement(substitution, folders, COMPUTED, depth)
            texts = (statement.text, statement.own_text)
            command = Command(statement.words, statement.redirects, texts, folders)
            return self.command(command, _stdin(statement, stdin), depth)
        if statement.kind == "pipeline":
            for stage in statement.parts:
                self.statement(stage, folders, stdin, depth)
                stdin = _output(stage)
            return folders
        if statement.kind == "chain":
            return self.chain(statement, folders, depth)
        first, after = len(self.commands), folders
        for part in statement.parts:
            after = self.statement(part, after, COMPUTED, depth)
        if statement.kind == "subshell":
            return folders
        if statement.kind == "repeated" and after != folders:
            self.commands[first:] = [
                command._replace(folders=command.folders | _ANYWHERE)
                for command in self.commands[first:]
            ]
            return _ANYWHERE
        return _bounded(after | folders) if statement.kind == "branch" else after

    def chain(self, chain: Group, folders: Folders, depth: int) -> Folders:
        """A `cd` is taken to succeed; any other command may end the chain."""
        current = folders
        reached: Folders = frozenset()
        for part in chain.parts:
            if isinstance(part, Group) and part.kind == "fallback":
                before = _bounded(folders | reached)
                after = self.statement(part, before, COMPUTED, depth)
                current = current if after == before else _bounded(current | after)
            else:
                current = self.statement(part, current, COMPUTED, depth)
            reached = _bounded(reached | current)
        return reached

    def command(self, command: Command, stdin: str | None, depth: int) -> Folders:
        if depth > NESTING:
            raise Unparsed
        words, after = command.words, command.folders
        self.commands.append(command)
        if command.name in ("cd", "pushd", "popd"):
            return _moved(after, _destination(words))
        for inner in unwrap(words, stdin):
            if isinstance(inner, Script):
                moved = self.script(inner.text, command.folders, depth + 1)
                after = moved if inner.same_shell else after
            elif inner.words:
                self.budget.spend(sum(map(len, inner.words)) + len(command.redirects))
                texts = (command.texts[0], _text_from(command.texts[1], inner.words[0]))
                folders = _moved(command.folders, inner.folder)
                wrapped = Command(inner.words, command.redirects, texts, folders)
                moved = self.command(wrapped, stdin, depth + 1)
                after = moved if command.name in ("builtin", "command", "time") else after
        return after

    def script(self, text: str, folders: Folders, depth: int) -> Folders:
        if COMPUTED in text:  # the part that is computed can hold further commands
            self.commands.append(_UNKNOWN_COMMAND)
        try:
            statement = parse(text.replace(COMPUTED, "${_}").replace(WILD, "*"), self.budget, depth)
        except Unparsed:
            self.commands.append(_UNKNOWN_COMMAND)
            return folders
        return self.statement(statement, folders, COMPUTED, depth)


def _stdin(command: Simple, piped: str | None) -> str | None:
    """The text that a command is fed, or None if it is fed a file."""
    for operator, target, descriptor in reversed(command.redirects):
        if operator.startswith("<") and descriptor in ("", "0"):
            if operator == "<<":
                return target
            return None if operator == "<" and not target.startswith("/dev/fd/") else COMPUTED
    return piped


def _output(stage: Statement) -> str:
    """What a pipeline's stage prints, where the line itself shows it."""
    if isinstance(stage, Simple):
        name, arguments = program_name(stage.words), stage.words[1:]
        if name == "cat" and not arguments:
            return _stdin(stage, COMPUTED) or COMPUTED
        if name == "echo" and not (text := " ".join(arguments)).startswith("-"):
            return COMPUTED if "\\" in text else text
    return COMPUTED


def _destination(words: tuple[str, ...]) -> str:
    operands = words[leading_options(words, "")[1] :]
    if program_name(words) == "cd" and not operands:
        return "~"
    if len(operands) != 1 or program_name(words) == "popd" or operands[0].startswith(("-", "+")):
        return COMPUTED
    return COMPUTED if split_arguments(words).has("-n") else operands[0]


def _moved(folders: Folders, destination: str) -> Folders:
    if not destination:
        return folders
    moved = (joined(folder, destination) for folder in folders)
    return frozenset(f if is_plain(f) and len(f) <= _LONGEST_FOLDER else COMPUTED for f in moved)


def _bounded(folders: Folders) -> Folders:
    return folders if len(folders) <= _MOST_FOLDERS else _ANYWHERE


def _text_from(text: str, name: str) -> str:
    return text[text.find(f" {name}") + 1 :]
