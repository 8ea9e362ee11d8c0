"""The files that a command reads and writes, as far as its words show them."""

import re
from collections.abc import Callable, Iterable, Iterator
from posixpath import basename
from typing import Literal, NamedTuple

from jevc.shell import searches
from jevc.shell.git import NEW_BRANCH
from jevc.shell.model import COMPUTED, DEEP, PART, ROOT, WILD, Redirect, is_plain, joined, resolved
from jevc.shell.options import Arguments, other_names
from jevc.shell.wrappers import wrapper_names

Mode = Literal["reads", "writes"]
How = Literal["replaces", "appends", "deletes", "touches", "changes"]
# Were a path a folder: nothing under it, all, some that the line does not name, or all that a
# glob names there.
Under = Literal["none", "all", "some", "named"]
Seen = Literal[
    "surely",
    "maybe",  # it may not happen, or may be right: `git restore`
    "guessed",  # the word may be no path at all
    "filter",  # a search that counts only for the names that it asks for
]


class Effect(NamedTuple):
    mode: Mode
    path: str
    under: Under = "none"
    seen: Seen = "surely"
    how: How = "changes"
    if_folder: str | None = None  # it happens only if this path is a folder
    if_file: bool = False  # it happens only if `path` is no folder
    moved_from: str | None = None
    is_output: bool = False  # it gets what the command prints
    follows_link: bool = True
    from_top_of: str | None = None  # `path` starts at the top of the checkout that holds this


_RECURSIVE = ("-r", "-R", "--recursive")
_FOLDER_NAMES = ("", ".", "..", "~", ROOT)
_SUMMARIES = ("--stat", "--shortstat", "--numstat", "--name-only", "--name-status", "--quiet")
_WITH_PATCH = ("-p", "-u", "--patch")
_IN_COMMIT = r"(?::\d|(?:[^:{]|\{[^}]*\})*):(?![!^(/])(.+)"  # `REV:PATH`

# Options whose value is a file.
_READ_OPTIONS = {
    "curl": "-T -K --upload-file --config",
    "wget": "-i --input-file --post-file --body-file",
    "gh": "--body-file --notes-file --env-file --input",
    "git commit": "-F --file",
    "patch": "-i --input",
    **dict.fromkeys(("sed", "awk", "grep", "rg", "git grep", "jq"), "-f --file --from-file"),
}
_WRITE_OPTIONS = {
    "curl": "-c -D --cookie-jar --dump-header",
    "wget": "-O -o -a --output-document --output-file",
    "git diff": "--output",
    "rsync": "--log-file",
    **dict.fromkeys(("sort", "base64", "patch"), "-o --output"),
}


def program_effects(arguments: Arguments) -> list[Effect]:
    name = arguments.name
    effects = _each("reads", arguments.values(*_READ_OPTIONS.get(name, "").split()))
    effects += _each("writes", arguments.values(*_WRITE_OPTIONS.get(name, "").split()))
    if name in _PROGRAMS:
        effects += _PROGRAMS[name].effects(arguments)
    return [effect for effect in effects if effect.path not in ("", "-")]


def redirect_effects(redirect: Redirect) -> Iterator[Effect]:
    operator, target, descriptor = redirect
    if operator in ("<", "<>"):
        yield Effect("reads", target)
    if operator == "<>":
        yield Effect("writes", target)
    elif ">" in operator and not (operator == ">&" and re.fullmatch(r"\d*-?", target)):
        how: How = "appends" if ">>" in operator else "replaces"
        yield Effect("writes", target, how=how, is_output=descriptor in ("", "1"))


def in_folder(effect: Effect, folder: str) -> Effect:
    if effect.from_top_of is not None:
        return effect._replace(from_top_of=folder or ".")
    return effect._replace(
        path=resolved(folder, effect.path),
        if_folder=effect.if_folder and resolved(folder, effect.if_folder),
        moved_from=effect.moved_from and resolved(folder, effect.moved_from),
    )


def programs_that(what: Literal["runs", "reads", "writes"]) -> frozenset[str]:
    """Each program that may do so, followed by the words that it needs for that."""
    if what == "runs":
        entries = wrapper_names()
    else:
        entries = [*(_READ_OPTIONS if what == "reads" else _WRITE_OPTIONS)]
        for name, program in _PROGRAMS.items():
            if what in program.may:
                entries.append(f"{name} {program.needs}".strip())
    for entry in list(entries):
        name, blank, rest = entry.partition(" ")
        entries += [other + blank + rest for other in other_names(name)]
    return frozenset(entries)


def _each(
    mode: Mode, paths: Iterable[str], under: Under = "none", seen: Seen = "surely"
) -> list[Effect]:
    return [Effect(mode, path, under, seen) for path in paths]


def _read(arguments: Arguments) -> list[Effect]:
    return _each("reads", arguments.positional)


def _sourced(arguments: Arguments) -> list[Effect]:
    return _each("reads", arguments.positional[:1])


def _written(arguments: Arguments) -> list[Effect]:
    return _each("writes", arguments.positional)


def _patched(arguments: Arguments) -> list[Effect]:
    return [] if arguments.has("--dry-run") else _each("writes", arguments.positional[:1])


def _converted(arguments: Arguments) -> list[Effect]:
    """`uniq IN OUT`."""
    return _each("reads", arguments.positional[:1]) + _each("writes", arguments.positional[1:2])


def _maybe_read(arguments: Arguments) -> list[Effect]:
    return _each("reads", _possible_paths(arguments), seen="guessed")


def _maybe_either(arguments: Arguments) -> list[Effect]:
    return _maybe_read(arguments) + _each("writes", _possible_paths(arguments), seen="guessed")


def _unpacked(arguments: Arguments) -> list[Effect]:
    folders = arguments.values("-C", "--directory", "-d")
    written = [folder for folder in folders if COMPUTED not in folder]
    return _maybe_read(arguments) + _each("writes", written, seen="guessed")


def _possible_paths(arguments: Arguments) -> list[str]:
    """For a program whose words are not worked out: each that the line spells out."""
    values = [value for _, value in arguments.options if value]
    return [word for word in (*arguments.operands, *values) if COMPUTED not in word]


def _gh(arguments: Arguments) -> Iterator[Effect]:
    operands = arguments.positional
    if operands[:1] == ["api"]:
        fields = [value.partition("=@")[2] for value in arguments.values("-F", "--field")]
        yield from _each("reads", fields)
    elif operands[:2] == ["gist", "create"]:
        yield from _each("reads", operands[2:])
    elif operands[:1] in (["pr"], ["issue"], ["release"]):
        yield from _each("reads", arguments.values("-F"))


def _touched(arguments: Arguments) -> list[Effect]:
    return [Effect("writes", path, how="touches") for path in arguments.positional]


def _tee(arguments: Arguments) -> list[Effect]:
    how: How = "appends" if arguments.has("-a", "--append") else "replaces"
    return [Effect("writes", path, how=how, is_output=True) for path in arguments.positional]


def _removed(arguments: Arguments) -> Iterator[Effect]:
    under: Under = "all" if arguments.has(*_RECURSIVE) else "none"
    for path in arguments.positional:
        yield Effect("writes", path, under, how="deletes", follows_link=False)


def _permitted(arguments: Arguments) -> list[Effect]:
    paths = arguments.positional
    mode_is_flag = arguments.name == "chmod" and arguments.has("-r", "-w", "-x", "-X", "-s", "-t")
    if not mode_is_flag and not arguments.has("--reference"):
        paths = paths[1:] or paths
    return _each("writes", paths, "all" if arguments.has("-R", "--recursive") else "none")


def _dd(arguments: Arguments) -> Iterator[Effect]:
    for operand in arguments.positional:
        if operand.startswith("if="):
            yield Effect("reads", operand[3:])
        elif operand.startswith("of="):
            yield Effect("writes", operand[3:])


def _find(arguments: Arguments) -> Iterator[Effect]:
    if arguments.has("-delete"):
        for path in searches.found_by_find(arguments.words):
            yield Effect("writes", path, how="deletes", follows_link=False)


def _edited(arguments: Arguments) -> list[Effect]:
    """The first operand is a program, unless an option gives that."""
    if arguments.name == "awk":
        in_place = "inplace" in arguments.values("-i", "--include")
    else:
        in_place = arguments.has("-i", "--in-place", "--inplace")
        in_place |= arguments.name == "sed" and arguments.has("-I")
    paths = [operand for operand in arguments.positional if operand or not in_place]  # `-i ''`
    if not arguments.values("-e", "-E", "-f", "--expression", "--file", "--source"):
        paths = paths[1:]
    if arguments.name == "awk":
        paths = [path for path in paths if not re.match(r"\w+=", path)]
    return _each("writes" if in_place else "reads", paths)


def _ruby(arguments: Arguments) -> list[Effect]:
    return _edited(arguments) if arguments.has("-i") else []


def _jq(arguments: Arguments) -> Iterator[Effect]:
    words = arguments.words
    for index, word in enumerate(words):
        if word in ("--slurpfile", "--rawfile"):
            yield from _each("reads", words[index + 2 : index + 3])
    if arguments.has("-f", "--from-file"):
        yield from _read(arguments)
    elif not arguments.has("--args", "--jsonargs"):
        yield from _each("reads", arguments.positional[1:])


def _grep(arguments: Arguments) -> list[Effect]:
    if arguments.has("--files"):  # rg only lists them
        return []
    starts = searches.searched(arguments)
    named = searches.filtered(starts, searches.filters_of(arguments))
    return _each("reads", starts) + _each("reads", named, seen="filter")


def _curl(arguments: Arguments) -> Iterator[Effect]:
    for option in arguments.options:
        sent = re.match(_CURL_SENDS.get(option.flag, "(?!)"), option.value or "")
        if sent:
            yield Effect("reads", sent[1])
    names = arguments.values("-o", "--output")
    if arguments.has("-O", "--remote-name", "--remote-name-all"):
        names += _remote_names(arguments.positional)
    folder = "".join(arguments.values("--output-dir")[-1:])
    yield from _each("writes", [joined(folder, name) for name in names if name != "-"])
    for url in arguments.positional:
        if url.startswith("file://"):
            yield Effect("reads", url.removeprefix("file://"))


def _wget(arguments: Arguments) -> Iterator[Effect]:
    if not arguments.has("-O", "--output-document", "--spider"):
        folder = "".join(arguments.values("-P", "--directory-prefix")[-1:])
        for name in _remote_names(arguments.positional) or [PART]:
            yield Effect("writes", joined(folder, name))


def _remote_names(urls: list[str]) -> list[str]:
    names = []
    for url in urls:
        path = re.split(r"[?#]", url)[0]
        names.append(basename(path).replace(COMPUTED, WILD) or "index.html")
    return names


def _transferred(arguments: Arguments) -> Iterator[Effect]:
    name, operands = arguments.name, arguments.positional
    folders = arguments.values("-t", "--target-directory")
    if name == "install" and arguments.has("-d", "--directory"):
        yield from _written(arguments)
    elif folders:
        yield from _placed(arguments, operands, folders[-1], is_folder=True)
    elif len(operands) > 1:
        *sources, target = operands
        is_several = len(sources) > 1 or WILD in sources[0]
        yield from _placed(arguments, sources, target, is_several)
    elif operands and (name == "ln" or COMPUTED in operands[0]):
        yield from _placed(arguments, operands, ".", is_folder=True)


def _rsync(arguments: Arguments) -> Iterator[Effect]:
    if arguments.has("-n", "--dry-run"):
        return
    yield from _transferred(arguments)
    operands = arguments.positional
    if arguments.has("--remove-source-files"):
        yield from _each("writes", operands[:-1], "all")
    if len(operands) > 2 and arguments.after_flag.get(len(arguments.operands) - 1) is False:
        # The last word may be the value of an option that is not in the tables.
        for effect in _placed(arguments, operands[:-2], operands[-2], is_folder=True):
            yield effect._replace(seen="maybe")


def _placed(
    arguments: Arguments, sources: list[str], target: str, is_folder: bool
) -> Iterator[Effect]:
    name = arguments.name.removeprefix("git ")
    is_folder = is_folder or basename(target) in _FOLDER_NAMES
    is_whole = name == "mv" or (name != "ln" and arguments.has(*_RECURSIVE, "-a", "--archive"))
    put = Effect("writes", target, "some" if is_whole else "none", follows_link=name != "mv")
    for source in sources:
        if name == "mv":
            yield Effect("writes", source, "all", how="deletes", follows_link=False)
            put = put._replace(how="replaces", moved_from=source)
        elif name != "ln":
            yield Effect("reads", source, "all" if is_whole else "none")
        base = basename(source.rstrip("/")).replace(COMPUTED, WILD).replace(DEEP, PART)
        if name == "rsync" and source.endswith("/"):
            base = "."
        yield put._replace(path=f"{target}/{base}", if_folder=None if is_folder else target)
    if not is_folder and arguments.has("-T", "--no-target-directory"):
        yield put
    elif not is_folder:
        yield put._replace(under="none", if_file=True)


def _git_changed(arguments: Arguments) -> Iterable[Effect]:
    if arguments.has("-n", "--dry-run", "--cached"):
        return ()
    if arguments.name == "git mv":
        return _transferred(arguments)
    paths = searches.from_pathspecs(arguments.operands[1:])
    return _removed(arguments._replace(operands=["rm", *paths]))


def _git_put_back(arguments: Arguments) -> list[Effect]:
    only_index = arguments.has("-S", "--staged") and not arguments.has("-W", "--worktree")
    if only_index or arguments.has("-n", "--dry-run"):
        return []
    return _each("writes", searches.from_pathspecs(arguments.positional), "named", "maybe")


def _git_stash(arguments: Arguments) -> list[Effect]:
    action, *paths = arguments.positional or [""]
    if arguments.after_dashes[:1] == [action]:  # `git stash -- PATH`
        action, paths = "push", arguments.after_dashes
    if action != "push":
        return []
    return _each("writes", searches.from_pathspecs(paths), "named", "maybe")


def _git_checkout(arguments: Arguments) -> list[Effect]:
    if arguments.has(*NEW_BRANCH, "--detach", "-t", "--track"):
        return []
    words = searches.from_pathspecs(arguments.after_dashes or arguments.positional)
    if arguments.after_dashes:
        return _each("writes", words, "named", "maybe")
    # The first word may be a branch.
    first = _each("writes", words[:1], "named", "guessed")
    return first + _each("writes", words[1:], "named", "maybe")


def _git_shown(arguments: Arguments) -> Iterator[Effect]:
    is_summary = arguments.name == "git log" or arguments.has(*_SUMMARIES, "-s", "--no-patch")
    shows_lines = arguments.has(*_WITH_PATCH) or not is_summary
    for lines in arguments.values("-L"):  # `git log -L 1,5:PATH`
        yield Effect("reads", lines.rpartition(":")[2], seen="guessed")
    for word in arguments.positional:
        stored = _stored_file(word, arguments)
        if stored and (shows_lines or arguments.name == "git show"):
            yield stored
        elif shows_lines and (word in arguments.after_dashes or is_plain(word)):
            yield from _git_searched([word], "guessed")


def _git_cat_file(arguments: Arguments) -> Iterable[Effect]:
    if arguments.has("-s", "-e", "-t"):
        return ()
    return filter(None, (_stored_file(word, arguments) for word in arguments.positional))


def _git_grep(arguments: Arguments) -> Iterator[Effect]:
    for word in searches.searched(arguments):
        stored = _stored_file(word, arguments)
        yield from [stored] if stored else _git_searched([word], "surely")


def _stored_file(word: str, arguments: Arguments) -> Effect | None:
    found = re.fullmatch(_IN_COMMIT, word)
    if not found or word in arguments.after_dashes:
        return None
    is_from_top = not found[1].startswith(("./", "../"))
    return Effect("reads", found[1], from_top_of="" if is_from_top else None)


def _git_searched(pathspecs: list[str], seen: Seen) -> Iterator[Effect]:
    for path in searches.from_pathspecs(pathspecs):
        yield Effect("reads", path, seen="filter" if DEEP in path else seen)


class _Program(NamedTuple):
    may: tuple[Mode, ...]
    effects: Callable[[Arguments], Iterable[Effect]]
    needs: str = ""  # a word without which it has none


def _named(names: str, program: _Program) -> dict[str, _Program]:
    return dict.fromkeys(names.split(", "), program)


_READS: tuple[Mode, ...] = ("reads",)
_WRITES: tuple[Mode, ...] = ("writes",)
_BOTH = _READS + _WRITES
# Where an option's value names a file whose content is sent.
_CURL_SENDS = {
    **dict.fromkeys(("-d", "--data", "--data-ascii", "--data-binary", "--json"), "@(.+)"),
    **dict.fromkeys(("-H", "--header"), "@(.+)"),
    **dict.fromkeys(("-F", "--form"), '[^=]*=[@<]"?([^;"]+)'),
    "--data-urlencode": "[^=@]*@(.+)",
}
_PROGRAMS = {
    **_named("cat, tac, nl, head, tail, less, more, bat, zcat, strings", _Program(_READS, _read)),
    **_named("wc, sort, cut, paste, join, rev, fold, column, expand", _Program(_READS, _read)),
    **_named("diff, cmp, comm, base64, od, hexdump, git blame", _Program(_READS, _read)),
    **_named("source, .", _Program(_READS, _sourced)),
    **_named("grep, rg", _Program(_READS, _grep)),
    **_named("git show, git diff, git log", _Program(_READS, _git_shown)),
    **_named("ag, ack, iconv, openssl, zip, gzip", _Program(_READS, _maybe_read)),
    "gh": _Program(_READS, _gh),
    "git cat-file": _Program(_READS, _git_cat_file),
    "git grep": _Program(_READS, _git_grep),
    "jq": _Program(_READS, _jq),
    **_named("rm, unlink, rmdir, trash", _Program(_WRITES, _removed)),
    **_named("shred, truncate, mkdir, sponge", _Program(_WRITES, _written)),
    **_named("chmod, chown, chgrp", _Program(_WRITES, _permitted)),
    **_named("git rm, git mv", _Program(_WRITES, _git_changed)),
    **_named("git restore, git clean", _Program(_WRITES, _git_put_back)),
    **_named("mv, ln", _Program(_WRITES, _transferred)),
    "git checkout": _Program(_WRITES, _git_checkout),
    "git stash": _Program(_WRITES, _git_stash),
    "find": _Program(_WRITES, _find, needs="-delete"),
    "patch": _Program(_WRITES, _patched),
    "tee": _Program(_WRITES, _tee),
    "touch": _Program(_WRITES, _touched),
    "wget": _Program(_WRITES, _wget),
    **_named("cp, install, scp", _Program(_BOTH, _transferred)),
    **_named("sed, awk, perl, yq", _Program(_BOTH, _edited)),
    **_named("uniq, xxd", _Program(_BOTH, _converted)),
    **_named("tar, unzip", _Program(_BOTH, _unpacked)),
    **_named("ed, ex, vi, vim, nano, sd, rename, dos2unix", _Program(_BOTH, _maybe_either)),
    "ruby": _Program(_WRITES, _ruby),
    "curl": _Program(_BOTH, _curl),
    "dd": _Program(_BOTH, _dd),
    "rsync": _Program(_BOTH, _rsync),
}
