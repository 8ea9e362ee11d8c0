"""What a command prints, where the line itself shows it."""

import posixpath
import re
from collections.abc import Callable

from jevc.shell import searches
from jevc.shell.model import (
    COMPUTED,
    DEEP,
    LISTED,
    NUMBER,
    PART,
    ROOT,
    Run,
    is_plain,
    names_a_file,
    resolved,
)
from jevc.shell.options import Arguments, gnu_name, split_arguments
from jevc.shell.running.flow import Shell, absolute
from jevc.shell.words import with_escapes_read

_CONVERSION = re.compile(r"%.?", re.DOTALL)
_LONGEST_PRINTED = 2**20


def printed(run: Run, shell: Shell) -> str:
    """With stand-ins for what is not known, so COMPUTED for most commands."""
    output = _OUTPUTS.get(gnu_name(run.name))
    return output(run, shell) if output else COMPUTED


def _echo(run: Run, shell: Shell) -> str:
    words, flags = list(run.words[1:]), ""
    while words and re.fullmatch(r"-[neE]+", words[0]):
        flags += words.pop(0)
    text = " ".join(words)
    if "\\" in text:
        if "e" not in flags or "\\c" in text:  # without `-e`, shells differ
            return COMPUTED
        text = with_escapes_read(text)
    return text if "n" in flags else f"{text}\n"


def _printf(run: Run, shell: Shell) -> str:
    words = run.words[2:] if run.words[1:2] == ("--",) else run.words[1:]
    if not words or words[0] == "-v" or len(words[0]) * len(words) > _LONGEST_PRINTED:
        return COMPUTED
    form, *values = words
    conversions = _CONVERSION.findall(form)
    if not set(conversions) <= {"%s", "%%"}:
        return COMPUTED
    form = with_escapes_read(form)
    remaining = values[::-1]

    def fill(conversion: re.Match[str]) -> str:
        if conversion[0] == "%%":
            return "%"
        return remaining.pop() if remaining else ""

    text = _CONVERSION.sub(fill, form)
    while remaining and "%s" in conversions:
        text += _CONVERSION.sub(fill, form)
    return text


def _cat(run: Run, shell: Shell) -> str:
    return run.stdin if run.stdin is not None and run.words[1:] in ((), ("-",)) else COMPUTED


def _tee(run: Run, shell: Shell) -> str:
    return COMPUTED if run.stdin is None else run.stdin


def _mktemp(run: Run, shell: Shell) -> str:
    arguments = split_arguments(run.words)
    template = arguments.operands[-1] if arguments.operands else "tmp.XXX"
    name, replaced = re.subn(r"X{3,}(?=[^X]*$)", NUMBER, template)
    name += "".join(arguments.values("--suffix")) if replaced else f".{NUMBER}"
    folders = arguments.values("-p")
    folders += [word.partition("=")[2] for word in run.words if word.startswith("--tmpdir=")]
    if not folders and (arguments.has("-t", "--tmpdir") or not arguments.operands):
        folders = ["".join(shell.value("TMPDIR")) or "/tmp"]
    return posixpath.join(*folders[-1:], name) + "\n"


def _date(run: Run, shell: Shell) -> str:
    form = run.words[-1]
    if not form.startswith("+"):
        return COMPUTED
    form = form[1:].replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S")
    return _CONVERSION.sub(COMPUTED, re.sub(r"%[YymdHMSsNj]", NUMBER, form)) + "\n"


def _basename(run: Run, shell: Shell) -> str:
    if len(run.words) not in (2, 3) or run.words[1].startswith("-"):
        return COMPUTED
    name, suffix = posixpath.basename(run.words[1].rstrip("/")), "".join(run.words[2:])
    if not _is_one_name(name) or (suffix and not (name.endswith(suffix) or is_plain(name))):
        return COMPUTED
    return (name.removesuffix(suffix) or name) + "\n"


def _dirname(run: Run, shell: Shell) -> str:
    folder, name = posixpath.split(run.words[-1].rstrip("/"))
    return f"{folder or '.'}\n" if len(run.words) == 2 and _is_one_name(name) else COMPUTED


def _is_one_name(name: str) -> bool:
    return name not in ("", "~") and not any(mark in name for mark in (COMPUTED, DEEP, ROOT))


def _realpath(run: Run, shell: Shell) -> str:
    if len(run.words) != 2 or run.words[1].startswith(("-", "~")):
        return COMPUTED
    return absolute(resolved(run.folder, run.words[1])) + "\n"


def _which(run: Run, shell: Shell) -> str:
    looks_up = len(run.words) == 2 if run.name == "which" else run.words[1:-1] == ("-v",)
    return f"{COMPUTED}/{run.words[-1]}\n" if looks_up else COMPUTED


def _git(run: Run, shell: Shell) -> str:
    if run.words[1:] == ("rev-parse", "--show-toplevel") and not run.folder:
        return f"{ROOT}\n"
    arguments = split_arguments(run.words)
    prints_names = all(
        re.fullmatch(r"-[zcomd]+|--exclude-standard", flag) for flag, _ in arguments.options
    )
    if run.words[1:2] == ("ls-files",) and prints_names:
        return _listing(searches.named_by_git(arguments.operands[1:]))
    return COMPUTED


def _find(run: Run, shell: Shell) -> str:
    if split_arguments(run.words).has(*searches.FIND_RUNS, "-printf", "-ls"):
        return COMPUTED
    return _listing(searches.found_by_find(run.words))


def _grep(run: Run, shell: Shell) -> str:
    arguments = split_arguments(run.words)
    if arguments.has("-l", "--files-with-matches", "--files-without-match", "--files"):
        return _listing(searches.listed_by_grep(run.name, arguments))
    keeps_lines = all(re.fullmatch(r"-[vEFiwxez]+", flag) for flag, _ in arguments.options)
    if not keeps_lines or searches.searched(arguments):
        return COMPUTED
    endings = _kept_endings(arguments)
    lines = _some_lines(run).removesuffix(LISTED).split(LISTED)
    if not endings or any(line != COMPUTED and not line.endswith(DEEP) for line in lines):
        return _some_lines(run)
    starts = [line if line == COMPUTED else f"{line}/{PART}" for line in lines]
    return _listing([f"{start}.{ending}" for start in starts for ending in endings])


def _kept_endings(arguments: Arguments) -> list[str]:
    """`py` for `grep '\\.py$'`, and both for `grep -E '\\.(ts|tsx)$'`."""
    if not all(flag == "-E" for flag, _ in arguments.options):
        return []
    found = re.fullmatch(r"\\\.(?:(\w+)|\(([\w|]+)\))\$", "".join(arguments.operands))
    return (found[1] or found[2]).split("|") if found else []


def _filter(run: Run, shell: Shell) -> str:
    arguments = split_arguments(run.words)
    has_files = any(not re.fullmatch(r"-?\d+", operand) for operand in arguments.operands)
    return COMPUTED if has_files or arguments.has("-c", "--bytes", "--count") else _some_lines(run)


def _some_lines(run: Run) -> str:
    return run.stdin if run.stdin and run.stdin.endswith(LISTED) else COMPUTED


def _ls(run: Run, shell: Shell) -> str:
    arguments = split_arguments(run.words)
    prints_names = all(re.fullmatch(r"-[1dtrS]+", flag) for flag, _ in arguments.options)
    if prints_names and (arguments.has("-d") or all(map(names_a_file, arguments.operands))):
        return _listing(arguments.operands)
    return COMPUTED


def _listing(paths: list[str]) -> str:
    return "".join(path + LISTED for path in paths) or COMPUTED


def _seq(run: Run, shell: Shell) -> str:
    return COMPUTED if run.words[1:2] in (("-f",), ("-s",)) else NUMBER + LISTED


_OUTPUTS: dict[str, Callable[[Run, Shell], str]] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "tee": _tee,
    "mktemp": _mktemp,
    "date": _date,
    "seq": _seq,
    "pwd": lambda run, shell: absolute(run.folder) + "\n",
    "basename": _basename,
    "dirname": _dirname,
    "realpath": _realpath,
    "git": _git,
    "find": _find,
    "ls": _ls,
    **dict.fromkeys(("true", ":"), lambda run, shell: ""),
    **dict.fromkeys(("which", "command"), _which),
    **dict.fromkeys(("grep", "rg"), _grep),
    **dict.fromkeys(("head", "tail", "sort", "uniq"), _filter),
}
