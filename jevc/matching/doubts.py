"""Why a pattern is unknown for a call: the part at fault, and how to spell it out."""

import re

from jevc.limits import SHELL_LINE_CHARACTERS
from jevc.matching.actions import Action, Reading
from jevc.matching.branches import branches_of
from jevc.matching.call import Call
from jevc.matching.commands import command_holds
from jevc.matching.fields import value_holds
from jevc.matching.files import touches
from jevc.matching.paths import path_matches
from jevc.matching.patterns import is_on_branch, looks_at_actions, match_action, needs_command
from jevc.program.model import Pattern
from jevc.program.state import value_at
from jevc.shell.effects import Effect
from jevc.shell.model import (
    COMPUTED,
    DEEP,
    NUMBER,
    PART,
    ROOT,
    WILD,
    Budget,
    Command,
    Unparsed,
    is_plain,
)
from jevc.shell.syntax import HOLE

_LONGEST_QUOTE = 80
_SHOWN = str.maketrans({COMPUTED: "...", WILD: "*", PART: "*", NUMBER: "*", DEEP: "**", ROOT: "."})


def why_unknown(pattern: Pattern, call: Call) -> str:
    """One sentence, for a pattern whose match is None."""
    if pattern.tool and not isinstance(call.fields.get("tool"), str):
        return "The state has no `tool`."
    if pattern.field is not None and not is_on_branch(pattern, call):
        value = value_at(call.state, pattern.field)
        if value is None:
            return f"The state has no `{pattern.field}`."
        if value_holds(pattern, value) is None:
            return f"`{pattern.field}` is {_quoted(repr(value))}, which its test cannot judge."
    for action in call.actions if looks_at_actions(pattern) else ():
        if match_action(pattern, call, action) is None:
            return _about_action(pattern, call, action)
    return _about_branch(call, call.actions)


def _about_action(pattern: Pattern, call: Call, action: Action) -> str:
    if not action.is_readable:
        return _about_line(call.fields.get("command"), call.fields.get("tool") == "PowerShell")
    for reading in action.readings:
        if sentence := _about_reading(pattern, call, action.command, reading):
            return sentence
    if action.command and len(action.readings) > 1:
        return (
            f"What {_quoted(action.command.text)} does depends on whether an earlier part of the "
            "line runs; join the parts with `&&`, or run it by itself."
        )
    if is_on_branch(pattern, call):
        return _about_branch(call, [action])
    return "Its regex ran out of time on this call; use a shorter command."


def _about_line(line: object, is_powershell: bool) -> str:
    if not isinstance(line, str | list | tuple):
        return "The state does not say what the call runs."
    if len(line) > SHELL_LINE_CHARACTERS:
        return "The line is too long to read; split it, or put its text in a file."
    part = ""
    if isinstance(line, str) and is_plain(line) and HOLE not in line and not is_powershell:
        part = _unreadable_part(line)
    if part.startswith("`"):
        return (
            f"The backticks at {_quoted(part.split('`')[1])} hold no valid command; "
            "put text that has backticks in single quotes."
        )
    where = f" from {_quoted(part)} on" if part.strip() else ""
    return (
        f"The line cannot be read as shell{where}; check its quotes, brackets and heredocs, "
        "or split it into shorter lines."
    )


def _unreadable_part(line: str) -> str:
    from jevc.shell.parsing import parse

    try:
        parse(line, Budget())
    except Unparsed as error:
        return str(error)
    except RecursionError:
        pass
    return ""


def _about_reading(pattern: Pattern, call: Call, command: Command | None, reading: Reading) -> str:
    if command and reading.run and not is_plain(reading.run.name):
        return (
            f"{_quoted(command.text)} runs a command that is known only when the line runs; "
            "write that command out."
        )
    for mode, globs in (("writes", pattern.writes), ("reads", pattern.reads)):
        for effect in reading.effects if globs else ():
            if effect.mode == mode and touches(globs, call, effect) is None:
                names_it = path_matches(globs, effect.path, call.root) is not False
                return _about_effect(call, command, reading, effect, names_it)
    if pattern.cwd and not is_plain(reading.folder):
        return _about_folder(command)
    if command and needs_command(pattern):
        truth = command_holds(pattern, call, reading, command.is_powershell)
        return _about_words(command) if truth is None else ""
    return ""


def _about_effect(
    call: Call, command: Command | None, reading: Reading, effect: Effect, names_it: bool
) -> str:
    where = _quoted(command.text if command else str(call.fields.get("tool", "the call")))
    path = _quoted(effect.path.translate(_SHOWN).removeprefix("./"))
    verb = effect.mode.removesuffix("s")
    if command is None and effect.path == COMPUTED:
        return f"The state does not say which file {where} {effect.mode}."
    if COMPUTED in effect.path:
        if command is None or COMPUTED in reading.folder:
            return _about_folder(command)
        return _about_words(command)
    if effect.seen in ("maybe", "guessed"):
        return (
            f"{where} names {path}, and may {verb} it; leave that out, or confirm that it is meant."
        )
    if names_it and not is_plain(effect.path):
        return f"{where} {effect.mode} {path}, which may take in a guarded file; name the files."
    return (
        f"{where} may {verb} files under {path} that the line does not name; "
        "name the files themselves."
    )


def _about_folder(command: Command | None) -> str:
    if command is None:
        return "The state's `cwd` cannot be read as a path."
    return (
        f"The folder in which {_quoted(command.text)} runs is known only when the line runs; "
        "`cd` to a path that is written out."
    )


def _about_words(command: Command) -> str:
    where = _quoted(command.text)
    if command.unknown_words:
        words = " and ".join(map(_quoted, command.unknown_words[:3]))
        return (
            f"The value of {words} in {where} is known only when the line runs; "
            "write it out, or set it earlier on the line."
        )
    if all(map(is_plain, command.words)):
        return (
            f"An option in {where} may take the next word as its value; write it as `--name=value`."
        )
    return f"The operands of {where} are known only when the line runs; write them out."


def _about_branch(call: Call, actions: list[Action]) -> str:
    for action in reversed(actions):
        branches = branches_of(call, action)
        if action.command and (None in branches or len(branches) > 1):
            return (
                f"The branch on which {_quoted(action.command.text)} lands cannot be told; "
                "go to its folder and branch first, and then run it by itself."
            )
    if "branch" not in call.fields:
        return "The state has no `branch`."
    return "The line acts on more than one branch; run its parts one at a time."


def _quoted(text: str) -> str:
    line = " ".join(text.strip().partition("\n")[0].translate(_SHOWN).split())
    if len(line) > _LONGEST_QUOTE:
        line = line[: _LONGEST_QUOTE - 3] + "..."
    return f"`{re.sub(r'[^ -~]', _printable, line)}`"


def _printable(character: re.Match[str]) -> str:
    return character[0] if character[0].isprintable() else "?"
