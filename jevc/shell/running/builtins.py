"""How the builtins change the shell: its folder, its variables and its options."""

import re
from collections.abc import Callable

from jevc.shell.model import (
    COMPUTED,
    LISTED,
    Run,
    Words,
    is_plain,
)
from jevc.shell.options import leading_options
from jevc.shell.running.flow import UNKNOWN, Shell, absolute

_NAME = re.compile(r"[A-Za-z_]\w*")


def after_builtin(shell: Shell, run: Run) -> list[Shell]:
    """What the shell may be once the command has ended well."""
    if run.name == "read":
        return _read(shell, run)
    if not is_plain(run.name):
        return [_forget_all(shell, run.words)]
    change = _BUILTINS.get(run.name)
    return [change(shell, run.words) if change else shell]


def options_set(words: Words, options: frozenset[str] = frozenset()) -> frozenset[str]:
    """The options after `set -e +o pipefail`, or of `bash -eo pipefail`."""
    for word, following in zip(words[1:], (*words[2:], ""), strict=False):
        if re.fullmatch(r"[-+][a-zA-Z]+", word):
            named = {"errexit"} if "e" in word else set()
            if word.endswith("o"):
                named.add(following)
            options = options | named if word[0] == "-" else options - named
        elif word == "--":
            break
    return options


def _cd(shell: Shell, words: Words) -> Shell:
    operands = words[leading_options(words, "")[1] :] or ("~",)
    if operands == ("-",):
        return shell.moved_to(absolute(shell.previous_folder))
    return shell.moved_to(operands[0] if len(operands) == 1 else COMPUTED)


def _pushd(shell: Shell, words: Words) -> Shell:
    if len(words) != 2 or words[1].startswith(("-", "+")):
        return shell.moved_to(COMPUTED)._replace(pushed=())
    return shell.moved_to(words[1])._replace(pushed=(shell.folder, *shell.pushed))


def _popd(shell: Shell, words: Words) -> Shell:
    if len(words) > 1 or not shell.pushed:
        return shell.moved_to(COMPUTED)._replace(pushed=())
    return shell.moved_to(absolute(shell.pushed[0]))._replace(pushed=shell.pushed[1:])


def _set(shell: Shell, words: Words) -> Shell:
    if not re.fullmatch(r"(?: [-+][a-zA-Z]*o \w+| [-+][a-zA-Z]+)*", " ".join(("", *words[1:]))):
        shell = shell.with_arguments(UNKNOWN)
    return shell._replace(options=options_set(words, shell.options))


def _shift(shell: Shell, words: Words) -> Shell:
    return shell.with_arguments(UNKNOWN)


def _unset(shell: Shell, words: Words) -> Shell:
    if not all(map(_NAME.fullmatch, words[1:])):
        return _forget_named(shell, words)
    emptied = shell.with_values(dict.fromkeys(words[1:], ()))
    return emptied._replace(exported=shell.exported - set(words))


def _export(shell: Shell, words: Words) -> Shell:
    names = {word.partition("=")[0] for word in words[1:]}
    exported = shell.exported - names if "-n" in words else shell.exported | names
    assigning = [word for word in words if "=" in word or not is_plain(word)]
    return _forget_named(shell, ("export", *assigning))._replace(exported=exported)


def _read(shell: Shell, run: Run) -> list[Shell]:
    options, position = leading_options(run.words, "-d -a -n -N -p -t -u -i")
    names = run.words[position:]
    lines = (run.stdin or "").split(LISTED)[:-1]
    is_whole_line = len(names) == 1 and all(
        option.flag in ("-r", "-d", "-rd") for option in options
    )
    if lines and is_whole_line:
        return [shell.with_values({names[0]: (line,)}) for line in lines]
    return [_forget_named(shell, run.words)]


def _printf(shell: Shell, words: Words) -> Shell:
    if len(words) > 1 and words[1].startswith("-v"):
        return _forget_named(shell, ("printf", words[1].removeprefix("-v"), *words[2:3]))
    return shell


def _forget_named(shell: Shell, words: Words) -> Shell:
    names = ["REPLY", "MAPFILE", "OPTARG"]
    for word in words[1:]:
        name = word.partition("=")[0]
        if not is_plain(name):
            return _forget_all(shell, words)
        names += _NAME.findall(name)
    return shell.forgetting(names)


def _forget_all(shell: Shell, words: Words) -> Shell:
    return shell.forgetting(shell.variables)


_BUILTINS: dict[str, Callable[[Shell, Words], Shell]] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "set": _set,
    "shift": _shift,
    "unset": _unset,
    "export": _export,
    "printf": _printf,
    **dict.fromkeys(("declare", "typeset", "local", "readonly"), _forget_named),
    **dict.fromkeys(("mapfile", "readarray", "getopts", "let"), _forget_named),
    **dict.fromkeys(("source", "."), _forget_all),
}
