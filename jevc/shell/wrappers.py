"""Commands that run other commands: `sudo`, `xargs`, `find -exec`, `bash -c`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jevc.shell.model import COMPUTED, program_name
from jevc.shell.options import Option, leading_options


class Wrapper(NamedTuple):
    takes_value: str = ""
    operands: int = 0  # its own, before the command
    runs_nothing: str = ""  # flags with which it only looks the command up
    folder: str = ""  # options that name where the command runs
    splits: str = ""  # flags with which it splits the command into words itself


class Wrapped(NamedTuple):
    words: tuple[str, ...]
    folder: str = ""


class Script(NamedTuple):
    text: str
    same_shell: bool = False  # so that a `cd` in it lasts


_WRAPPERS = {
    "builtin": Wrapper(),
    "busybox": Wrapper(),
    "caffeinate": Wrapper("-t -w"),
    "chronic": Wrapper(),
    "chrt": Wrapper(operands=1),
    "command": Wrapper(runs_nothing="-v -V"),
    "coproc": Wrapper(),
    "doas": Wrapper("-u -C"),
    "env": Wrapper("-u -P --unset", folder="-C --chdir", splits="-S --split-string"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w -E --timeout --wait --conflict-exit-code", operands=1),
    "gtimeout": Wrapper("-k -s --kill-after --signal", operands=1),
    "ionice": Wrapper("-c -n --class --classdata"),
    "nice": Wrapper("-n --adjustment"),
    "nohup": Wrapper(),
    "setsid": Wrapper(),
    "stdbuf": Wrapper("-i -o -e --input --output --error"),
    "strace": Wrapper("-e -o -p -s -u -E"),
    "sudo": Wrapper(
        "-u -g -h -p -r -t -C -R -T -U --user --group --host --prompt --role --type --chroot",
        runs_nothing="-l --list",
        folder="-D --chdir",
    ),
    "taskset": Wrapper(operands=1),
    "time": Wrapper("-f -o --format --output"),
    "timeout": Wrapper("-k -s --kill-after --signal", operands=1),
    "unbuffer": Wrapper(),
}
_XARGS_VALUES = (
    "-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars"
)
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash"})
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
_VARIABLE = re.compile(r"[\w.-]+=")


def unwrap(words: tuple[str, ...], stdin: str | None) -> Iterator[Wrapped | Script]:
    """What a command runs in turn. `stdin` is the text fed to it, or None for a file."""
    name = program_name(words)
    if name in _WRAPPERS:
        yield from _behind(words, _WRAPPERS[name])
    elif name in _SHELLS:
        yield from _shell(words, stdin)
    elif name in ("source", ".") and len(words) > 1:
        yield from _script_file(words[1:], stdin)
    elif name == "eval":
        yield Script(" ".join(words[1:]).removeprefix("-- "), same_shell=True)
    elif name == "watch":
        yield Script(" ".join(words[leading_options(words, "-n --interval")[1] :]))
    elif name == "trap":
        yield from map(Script, words[leading_options(words, "")[1] : -1][:1])
    elif name == "su":
        yield from _after_command_option(words)
    elif name == "xargs":
        yield _xargs(words)
    elif name == "find":
        yield from split_find(words)[1]


def split_find(words: tuple[str, ...]) -> tuple[tuple[str, ...], list[Wrapped]]:
    """The words that are find's own, and the commands that it runs."""
    own, commands = [], []
    rest = iter(words)
    for word in rest:
        own.append(word)
        if word in _FIND_ACTIONS:
            inner: list[str] = []
            for argument in rest:
                if argument == ";" or (argument == "+" and inner[-1:] == [COMPUTED]):
                    break
                inner.append(argument.replace("{}", COMPUTED))
            commands.append(Wrapped(tuple(inner), COMPUTED if word.endswith("dir") else ""))
    return tuple(own), commands


def own_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """The words less those of a command that it runs, whose flags are not its flags."""
    return split_find(words)[0] if program_name(words) == "find" else words


def _behind(words: tuple[str, ...], wrapper: Wrapper) -> Iterator[Wrapped | Script]:
    options, position = leading_options(words, f"{wrapper.takes_value} {wrapper.folder}")
    if _values(options, wrapper.runs_nothing):
        return
    position += wrapper.operands
    while position < len(words) and (_VARIABLE.match(words[position]) or words[position] in "-!"):
        position += 1
    rest = words[position:]
    if split := _values(options, wrapper.splits):
        yield Script(" ".join((*split, *rest)))
    elif rest[:1] in (("-c",), ("--command",)):  # flock
        yield from _after_command_option(rest)
    else:
        yield Wrapped(rest, "".join(_values(options, wrapper.folder)[-1:]))


def _shell(words: tuple[str, ...], stdin: str | None) -> Iterator[Wrapped | Script]:
    dashed = tuple(f"-{word[1:]}" if word.startswith("+") else word for word in words)
    options, position = leading_options(dashed, "-o -O --rcfile --init-file")
    operands = words[position:]
    if _values(options, "-n --version --help"):
        return
    if _values(options, "-c"):
        yield from map(Script, operands[:1])
    else:
        yield from _script_file(("-",) if _values(options, "-s") else operands or ("-",), stdin)


def _script_file(words: tuple[str, ...], stdin: str | None) -> Iterator[Wrapped | Script]:
    if words[0] in _STANDARD_INPUT:
        if stdin is not None:
            yield Script(stdin)
    elif words[0].startswith("/dev/fd/"):
        yield Script(COMPUTED)
    else:
        yield Wrapped(words)


def _after_command_option(words: tuple[str, ...]) -> Iterator[Script]:
    for flag, value in pairwise(words):
        if re.fullmatch(r"-[a-z]*c|--command", flag):
            yield Script(value)


def _xargs(words: tuple[str, ...]) -> Wrapped:
    options, position = leading_options(words, _XARGS_VALUES)
    inner = words[position:] or ("echo",)
    if markers := _values(options, "-I -J -i --replace"):
        return Wrapped(tuple(word.replace(markers[-1] or "{}", COMPUTED) for word in inner))
    return Wrapped((*inner, COMPUTED))


def _values(options: list[Option], flags: str) -> list[str]:
    return [option.value or "" for option in options if option.flag in flags.split()]
