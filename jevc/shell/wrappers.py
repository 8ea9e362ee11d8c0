"""Commands that run other commands: `sudo`, `xargs`, `find -exec`, `bash -c`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from jevc.shell import searches
from jevc.shell.git import git_folder
from jevc.shell.model import COMPUTED, DEEP, LISTED, PART, Words, is_plain, joined, program_name
from jevc.shell.options import Option, gnu_name, leading_options, split_arguments
from jevc.shell.running.builtins import options_set


class Wrapper(NamedTuple):
    takes_value: str = ""
    operands: int = 0  # its own, before the command
    runs_nothing: str = ""  # flags with which it only looks the command up
    folder: str = ""  # options that name where the command runs
    splits: str = ""  # flags with which it splits the command into words itself
    starts_after: str = ""  # the command comes after one of these words
    runs: Words = ()  # the start of the command, if that is fixed
    is_text: bool = False  # it hands the command to a shell
    same_shell: bool = False
    passes_status: bool = True


class Wrapped(NamedTuple):
    words: Words
    folder: str = ""
    variables: Words = ()  # `A=1`
    same_shell: bool = False  # so that a `cd` lasts
    passes_status: bool = True  # the wrapper ends well only if this ran and ended well
    is_certain: bool = True


class Script(NamedTuple):
    text: str
    folder: str = ""
    arguments: Words = ()  # from `$1` on
    options: frozenset[str] = frozenset()
    same_shell: bool = False
    passes_status: bool = True
    is_trap: bool = False
    is_powershell: bool = False


Inner = Wrapped | Script

_MISE = Wrapper("-j -E --jobs --env", folder="-C --cd", starts_after="-- -c --command")
_NIX = Wrapper(starts_after="-c --command")
_WRAPPERS = {
    "arch": Wrapper("-arch"),
    "asdf exec": Wrapper(),
    "aws-vault exec": Wrapper("-d --duration --region", operands=1),
    "builtin": Wrapper(same_shell=True),
    "busybox": Wrapper(),
    "caffeinate": Wrapper("-t -w"),
    "chronic": Wrapper(),
    "chrt": Wrapper(operands=1),
    "command": Wrapper(runs_nothing="-v -V", same_shell=True),
    "coproc": Wrapper(passes_status=False),
    "cross-env": Wrapper(),
    "devbox run": Wrapper("-c -e --config --env"),
    "direnv exec": Wrapper(operands=1),
    "doas": Wrapper("-u -C"),
    "doppler run": Wrapper("-c -p --config --project", splits="--command"),
    "dotenv run": Wrapper(),
    "dotenv": Wrapper("-e -f -v -c"),
    "dotenvx run": Wrapper("-e -f --env --env-file"),
    "env": Wrapper("-u -P --unset", folder="-C --chdir", splits="-S --split-string"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w -E --timeout --wait --conflict-exit-code", operands=1),
    "fnm exec": Wrapper("--using"),
    "ionice": Wrapper("-c -n --class --classdata"),
    "mise exec": _MISE,
    "mise x": _MISE,
    "nice": Wrapper("-n --adjustment"),
    "nix develop": _NIX,
    "nix shell": _NIX,
    "nix-shell": Wrapper(starts_after="--run --command", is_text=True),
    "noglob": Wrapper(same_shell=True),
    "nohup": Wrapper(),
    "nvm exec": Wrapper(operands=1),
    "op run": Wrapper("--env-file"),
    "rtk err": Wrapper(),
    "rtk proxy": Wrapper(),
    "rtk read": Wrapper("-l -m --level --max-lines", runs=("cat",)),
    "rtk summary": Wrapper(),
    "rtk test": Wrapper(),
    "rtk": Wrapper(),
    "setsid": Wrapper(passes_status=False),
    "sshpass": Wrapper("-d -f -p -P"),
    "stdbuf": Wrapper("-i -o -e --input --output --error"),
    "strace": Wrapper("-e -o -p -s -u -E"),
    "sudo": Wrapper(
        "-u -g -h -p -r -t -C -R -T -U --user --group --host --prompt --role --type --chroot",
        runs_nothing="-l --list",
        folder="-D --chdir",
    ),
    "taskset": Wrapper(operands=1),
    "time": Wrapper("-f -o --format --output", same_shell=True),
    "timeout": Wrapper("-k -s --kill-after --signal", operands=1),
    "unbuffer": Wrapper(),
    "volta run": Wrapper("--node --npm --pnpm --yarn --env"),
    "watch": Wrapper("-n --interval", is_text=True, passes_status=False),
    "winpty": Wrapper(),
    "xcrun": Wrapper("-sdk --sdk --toolchain", runs_nothing="-f --find"),
    "xvfb-run": Wrapper("-e -f -n -p -s -w --server-args --server-num"),
}
_XARGS_VALUES = (
    "-a -d -E -I -J -L -n -P -R -S -s --arg-file --delimiter --max-args --max-procs --max-chars"
)
_PARALLEL_VALUES = (
    "-a -C -d -I -j -L -n -N -P -S --arg-file --colsep --delay --delimiter --halt --joblog --jobs "
    "--max-args --results --retries --sshlogin --timeout --tmpdir --workdir"
)
_FD_RUNS = ("-x", "-X", "--exec", "--exec-batch")
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")
_VARIABLE = re.compile(r"[\w.-]+=")
_MOST_ITEMS = 32


def unwrap(words: Words, stdin: str | None, declared: Words = ()) -> Iterable[Inner]:
    """What a command runs in turn. `declared` are the spec's own wrappers."""
    name = gnu_name(program_name(words))
    for wrapper in declared:
        is_known = wrapper in _WRAPPERS or wrapper in _RUNNERS
        inner = [] if is_known else _behind_declared(words, tuple(wrapper.split()))
        if inner:
            return inner
    if name in _RUNNERS:
        return _RUNNERS[name](words, stdin)
    if name in _HAVE_SUBCOMMANDS:
        position = leading_options(words, "-C -E -f --cd --env")[1]
        subcommand = " ".join((name, *words[position : position + 1]))
        if subcommand != name and subcommand in _WRAPPERS:
            return _behind((*words[:position], *words[position + 1 :]), _WRAPPERS[subcommand])
    return _behind(words, _WRAPPERS[name]) if name in _WRAPPERS else ()


def wrapper_names() -> list[str]:
    """Each program that may run another, with a word that it needs for that."""
    names = [*_WRAPPERS, *_RUNNERS.keys() - {"git", "find", "fd"}]
    names += [f"fd {option}" for option in _FD_RUNS]
    names += [f"find {action}" for action in searches.FIND_RUNS]
    return [*names, "git submodule", "git rebase", "git bisect"]


def own_words(words: Words) -> Words:
    """The words less those of a command that it runs, whose flags are not its flags."""
    return searches.split_find(words)[0] if gnu_name(program_name(words)) == "find" else words


def _behind_declared(words: Words, wrapper: Words) -> list[Wrapped]:
    """Any of its options may take a value, so the command may start at more than one word."""
    if not words or program_name(words) != program_name(wrapper):
        return []
    starts = sorted(set(_command_starts(words, 1, wrapper[1:])))
    starts = [start for start in starts if is_plain(words[start]) or start == starts[-1]]
    inner = []
    for start in starts:
        is_certain = start == starts[0] or words[start - 1] == "--"
        inner.append(Wrapped(words[start:], is_certain=is_certain))
    return inner


def _command_starts(words: Words, position: int, wanted: Words) -> Iterator[int]:
    """After the `wanted` words, of which `*` is any operand, and the options among them."""
    for index, word in enumerate(words[position:], position):
        is_wanted = wanted[:1] == (word,)
        if not is_wanted and (word.startswith("-") or _VARIABLE.match(word)):
            continue
        if not wanted:
            yield index
        elif is_wanted or wanted[0] == "*":
            yield from _command_starts(words, index + 1, wanted[1:])
        if not re.fullmatch(r"--?\w[^=]*", words[index - 1]):
            return


def _behind(words: Words, wrapper: Wrapper) -> Iterator[Inner]:
    with_value = f"{wrapper.takes_value} {wrapper.folder}"
    options, position = leading_options(words, with_value)
    if _values(options, wrapper.runs_nothing):
        return
    start = _command_start(words, position, wrapper)
    rest = words[start:]
    folder = "".join(_values(options, wrapper.folder)[-1:])
    split = _values(options, wrapper.splits)
    if rest[:1] in (("-c",), ("--command",)):  # flock
        yield from _after_command_option(rest, None)
    elif split or wrapper.is_text or (len(rest) == 1 and " " in rest[0].rpartition("/")[2]):
        yield Script(" ".join((*split, *rest)), folder, passes_status=wrapper.passes_status)
    else:
        variables = tuple(filter(_VARIABLE.match, words[position:start]))
        command = (*wrapper.runs, *rest)
        yield Wrapped(command, folder, variables, wrapper.same_shell, wrapper.passes_status)


def _command_start(words: Words, position: int, wrapper: Wrapper) -> int:
    if wrapper.starts_after:
        for index, word in enumerate(words):
            if word in wrapper.starts_after.split():
                return index + 1
        return len(words)
    position += wrapper.operands
    while position < len(words):
        if not _VARIABLE.match(words[position]) and words[position] not in ("-", "--", "!", ""):
            break
        position += 1
    return position


def _shell(words: Words, stdin: str | None) -> Iterator[Inner]:
    dashed = tuple(re.sub(r"^\+", "-", word) for word in words)
    options, position = leading_options(dashed, "-o -O --rcfile --init-file")
    operands = words[position:]
    if _values(options, "-n --version --help"):
        return
    if _values(options, "-c"):
        for text in operands[:1]:
            yield Script(text, arguments=operands[2:], options=options_set(words[:position]))
    elif operands and not _values(options, "-s"):
        yield from _script_file(operands, stdin)
    else:
        yield from _script_file(("-", *operands), stdin)


def _script_file(words: Words, stdin: str | None) -> Iterator[Inner]:
    if words[0] in _STANDARD_INPUT:
        if stdin is not None:
            yield Script(COMPUTED if LISTED in stdin else stdin, arguments=words[1:])
    elif words[0].startswith("/dev/fd/"):
        yield Script(COMPUTED)
    else:
        yield Wrapped(words)


def _source(words: Words, stdin: str | None) -> Iterable[Inner]:
    return _script_file(words[1:], stdin) if len(words) > 1 else ()


def _eval(words: Words, stdin: str | None) -> Iterator[Inner]:
    yield Script(" ".join(words[1:]).removeprefix("-- "), same_shell=True)


def _trap(words: Words, stdin: str | None) -> Iterator[Inner]:
    operands = words[leading_options(words, "")[1] :]
    if len(operands) > 1:
        yield Script(operands[0], is_trap=True)


def _after_command_option(words: Words, stdin: str | None) -> Iterator[Inner]:
    for flag, value in pairwise(words):
        if re.fullmatch(r"-[a-z]*c|--command", flag):
            yield Script(value)


def _powershell(words: Words, stdin: str | None) -> Iterator[Inner]:
    for position, word in enumerate(words[1:], 1):
        if re.fullmatch(r"-c(om\w*)?|/+[ck]", word, re.IGNORECASE):
            yield Script(" ".join(words[position + 1 :]), is_powershell=True)
            return
        if re.fullmatch(r"-(e|ec|enc\w*)", word, re.IGNORECASE):
            yield Script(COMPUTED)
            return
    if len(words) > 1 and not words[1].startswith(("-", "/")):
        yield Script(" ".join(words[1:]), is_powershell=True)


def _find(words: Words, stdin: str | None) -> Iterator[Inner]:
    for action, *command in searches.split_find(words)[1]:
        if action.endswith("dir"):
            paths, folder = [COMPUTED], COMPUTED
        else:
            paths, folder = searches.found_by_find(words), ""
        for filled in _with_each(tuple(command), "{}", paths):
            yield Wrapped(filled, folder, passes_status=False)


def _fd(words: Words, stdin: str | None) -> Iterator[Inner]:
    for position, word in enumerate(words):
        if word in _FD_RUNS:
            command = tuple(takewhile(lambda part: part != ";", words[position + 1 :]))
            filled = tuple(re.sub(r"\{[./]*\}", COMPUTED, part) for part in command)
            if filled == command:
                filled += (COMPUTED,)
            yield Wrapped(filled, passes_status=False)
            return


def _xargs(words: Words, stdin: str | None) -> Iterator[Inner]:
    options, position = leading_options(words, _XARGS_VALUES)
    command = words[position:] or ("echo",)
    markers = _values(options, "-I -J -i --replace")
    items = _items(stdin, options, by_line=bool(markers))
    if markers:
        commands = _with_each(command, markers[-1] or "{}", items)
    elif _values(options, "-n --max-args") == ["1"] or not all(map(is_plain, items)):
        commands = [(*command, item) for item in items]
    elif _values(options, "-n -L -l --max-args"):
        commands = [(*command, COMPUTED)]
    else:
        commands = [(*command, *items)]
    for filled in commands:
        yield Wrapped(filled, passes_status=False)


def _parallel(words: Words, stdin: str | None) -> Iterator[Inner]:
    options, position = leading_options(words, _PARALLEL_VALUES)
    rest = words[position:]
    sources = [index for index, word in enumerate(rest) if word.startswith(":::")]
    if not sources:
        command, items = rest, _items(stdin, options, by_line=True)
    elif len(sources) == 1 and rest[sources[0]] == ":::" and len(rest) <= _MOST_ITEMS:
        command, items = rest[: sources[0]], list(rest[sources[0] + 1 :])
    else:
        command, items = rest[: sources[0]], [COMPUTED]
    marker = "".join(_values(options, "-I")[-1:]) or "{}"
    command = tuple(re.sub(r"\{[\d./#%]+\}", COMPUTED, word) for word in command)
    if not any(marker in word or COMPUTED in word for word in command):
        command += (marker,)
    is_text = len(command) == 1 or any(re.search(r"[\s;|&<>]", word) for word in command)
    for filled in _with_each(command, marker, items):
        if is_text:
            yield Script(" ".join(filled), passes_status=False)
        else:
            yield Wrapped(filled, passes_status=False)


def _git(words: Words, stdin: str | None) -> Iterator[Inner]:
    arguments = split_arguments(words)
    folder = git_folder(arguments)
    if arguments.name == "git rebase":
        for text in arguments.values("-x", "--exec"):
            yield Script(text, folder, passes_status=False)
    elif arguments.name == "git bisect" and arguments.positional[:1] == ["run"]:
        yield Wrapped(words[words.index("run") + 1 :], folder, passes_status=False)
    elif arguments.name == "git submodule" and arguments.positional[:1] == ["foreach"]:
        rest = words[words.index("foreach") :]
        command = rest[leading_options(rest, "")[1] :]
        inside = joined(folder, f"{PART}/{DEEP}")
        if len(command) == 1:
            yield Script(command[0], inside, passes_status=False)
        else:
            yield Wrapped(command, inside, passes_status=False)


def _items(stdin: str | None, options: list[Option], by_line: bool) -> list[str]:
    """What xargs and its like take from their input."""
    if stdin is None or _values(options, "-a --arg-file"):
        return [COMPUTED]
    if stdin.endswith(LISTED):
        return stdin.split(LISTED)[:-1]
    if re.search(r"""['"\\]""", stdin) or _values(options, "-0 -d --null --delimiter"):
        return [COMPUTED]
    items = re.split(r"\s*\n\s*", stdin.strip()) if by_line else stdin.split()
    return items if 0 < len(items) <= _MOST_ITEMS else [COMPUTED]


def _with_each(command: Words, marker: str, items: list[str]) -> list[Words]:
    commands = []
    for item in items:
        commands.append(tuple(word.replace(marker, item) for word in command))
    return list(dict.fromkeys(commands))


def _values(options: list[Option], flags: str) -> list[str]:
    return [option.value or "" for option in options if option.flag in flags.split()]


_HAVE_SUBCOMMANDS = frozenset(name.split()[0] for name in _WRAPPERS if " " in name)
_RUNNERS: dict[str, Callable[[Words, str | None], Iterable[Inner]]] = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"), _shell),
    **dict.fromkeys(("pwsh", "powershell", "cmd"), _powershell),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("su", "script"), _after_command_option),
    "eval": _eval,
    "trap": _trap,
    "find": _find,
    "fd": _fd,
    "xargs": _xargs,
    "parallel": _parallel,
    "git": _git,
}
