"""A pattern's `command`, flags and `args` against one way in which a command may run."""

import re
from collections.abc import Callable
from functools import partial

from jevc.files.globs import route
from jevc.matching.actions import Reading
from jevc.matching.call import Call
from jevc.matching.paths import operand_matches
from jevc.program.logic import all_of, any_of
from jevc.program.model import Pattern, Truth
from jevc.shell.model import COMPUTED, Run, Words, is_plain, program_name, resolved
from jevc.shell.options import Arguments, holds_flag


def command_holds(pattern: Pattern, call: Call, reading: Reading, is_powershell: bool) -> Truth:
    run, arguments = reading.run, reading.arguments
    if run is None or arguments is None or not run.words:
        return False
    truths = []
    for alternative in pattern.command or ("",):
        words = alternative.split()
        is_program = _is_program(words[0], run, is_powershell) if words else True
        if is_program:
            is_cmdlet = is_powershell and "-" in run.name
            truths.append(_arguments_hold(pattern, call, words[1:], arguments, is_cmdlet))
        else:
            truths.append(is_program)
    return any_of(truths)


def _is_program(wanted: str, run: Run, is_powershell: bool) -> Truth:
    """A name matches in any folder; `scripts/deploy.sh` matches a path that ends so."""
    anchor, names = route(wanted)
    names = names or (wanted,)
    is_named = names[-1] in (run.name, program_name(run.words))  # without `.exe`, or with it
    if is_powershell and not is_named:
        from jevc.shell.powershell import cmdlet_name

        is_alias = "-" in run.name and "-" not in names[-1]  # its POSIX twin answers for that
        if is_alias or run.name != cmdlet_name(names[-1]):
            return False
    elif not is_named:
        return False
    if len(names) == 1 or anchor:
        return True
    path = resolved(run.folder, run.words[0])
    if route(path).names[-len(names) : -1] == names[:-1]:
        return True
    return False if is_plain(path) else None


def _arguments_hold(
    pattern: Pattern, call: Call, words: list[str], arguments: Arguments, is_cmdlet: bool
) -> Truth:
    starts, used = _starts_with(words, arguments)
    if starts is False:
        return False
    # In `git -C app commit`, the `-C` is not commit's.
    leading = [own for own in arguments.leading if not used or own.flag.startswith("--")]
    if is_cmdlet:
        is_held = partial(_holds_parameter, arguments.words)
    else:
        is_held = partial(holds_flag, leading + arguments.options)
    if not _flags_hold(pattern, is_held):
        return False
    operands = [word for index, word in enumerate(arguments.operands) if index not in used]
    if (
        operands
        and pattern.except_args
        and all(_is_exempt(pattern, call, word) for word in operands)
    ):
        return False
    if not pattern.args:
        return starts
    return all_of((starts, any_of(_matches(pattern.args, call, word) for word in operands)))


def _holds_parameter(words: Words, flag: str) -> bool:
    """PowerShell takes any start of a parameter's name, in any case."""
    given = [word.lower().partition(":")[0] for word in words if re.match(r"-\w", word)]
    return any(map(flag.lower().startswith, given))


def _flags_hold(pattern: Pattern, is_held: Callable[[str], bool]) -> bool:
    if pattern.flags and not any(map(is_held, pattern.flags)):
        return False
    return all(map(is_held, pattern.all_flags)) and not any(map(is_held, pattern.without_flags))


def _is_exempt(pattern: Pattern, call: Call, operand: str) -> bool:
    return COMPUTED not in operand and _matches(pattern.except_args, call, operand) is True


def _matches(globs: tuple[str, ...], call: Call, operand: str) -> Truth:
    """Operands count as typed, but an absolute one may lie in another worktree."""
    names = [operand]
    if re.match(r"/[^/]", operand):
        names += call.names_of(operand, follows_link=False)[:1]
    return any_of(operand_matches(globs, name, call.root) for name in names)


def _starts_with(words: list[str], arguments: Arguments) -> tuple[Truth, set[int]]:
    """Whether the operands start with the words, and which operands those are."""
    truth: Truth = True
    used: set[int] = set()
    for index, operand in enumerate(arguments.operands):
        if len(used) == len(words):
            break
        if arguments.after_flag.get(index):
            continue
        if operand == words[len(used)]:
            used.add(index)
        elif not is_plain(operand):
            return None, used
        elif index in arguments.after_flag:
            truth = None  # `tool -x a b` is `tool b` only if `-x` takes a value
        else:
            return False, used
    return (truth if len(used) == len(words) else False), used
