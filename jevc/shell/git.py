"""Where a git command acts, and the branch that it leaves a checkout on."""

import posixpath

from jevc.shell.model import (
    COMPUTED,
    History,
    Run,
    Switch,
    is_plain,
    joined,
    names_a_file,
    resolved,
)
from jevc.shell.options import Arguments, split_arguments

NEW_BRANCH = ("-b", "-B", "--orphan")

_CREATES = (*NEW_BRANCH, "-c", "-C", "--create", "--force-create")


def git_folder(arguments: Arguments, *options: str) -> str:
    """Where `git -C` goes before it acts, and then where one of `options` points."""
    folder = ""
    for wanted in ("-C", *(options or ["--work-tree"])):
        for flag, value in arguments.leading:
            if flag == wanted and value:
                folder = joined(folder, value)
    return folder


def switches(run: Run) -> History:
    """What the command does to a checkout's branch, if it ends well."""
    if run.name == "gh":
        return (Switch(run.folder, COMPUTED),) if _gh_switches(split_arguments(run.words)) else ()
    if run.name != "git":
        return ()
    arguments = split_arguments(run.words)
    if arguments.name not in _SWITCHES:
        return ()
    folder = resolved(run.folder, git_folder(arguments) or ".")
    switch = _SWITCHES[arguments.name](arguments, folder)
    return (switch,) if switch else ()


def _gh_switches(arguments: Arguments) -> bool:
    action = " ".join(arguments.positional[:2])
    if action == "pr merge":
        return arguments.has("-d", "--delete-branch")
    return action == "pr checkout"


def _switch(arguments: Arguments, folder: str) -> Switch | None:
    created = arguments.values(*_CREATES)
    if created:
        return Switch(folder, created[-1])
    if arguments.has("-d", "--detach") or arguments.positional[:1] in (["-"], []):
        return Switch(folder, COMPUTED)
    branch = arguments.positional[0]
    if arguments.has("-t", "--track"):
        branch = branch.partition("/")[2]
    return Switch(folder, COMPUTED if "@{" in branch else branch)


def _checkout(arguments: Arguments, folder: str) -> Switch | None:
    if arguments.has(*NEW_BRANCH, "--detach"):
        return _switch(arguments, folder)
    is_of_files = arguments.after_dashes or arguments.has("-p", "--patch", "--ours", "--theirs")
    if is_of_files or len(arguments.positional) != 1:
        return None
    operand = arguments.positional[0]
    if operand == "HEAD" or operand.startswith((".", "/")) or operand.endswith("/"):
        return None
    if names_a_file(operand):  # or a branch such as `release-1.x`
        return Switch(folder, COMPUTED, may_be_path=operand)
    switch = _switch(arguments, folder)
    return switch and switch._replace(may_be_path=operand if is_plain(operand) else "")


def _worktree(arguments: Arguments, folder: str) -> Switch | None:
    if len(arguments.positional) < 2 or arguments.positional[0] != "add":
        return None
    _, path, *start = arguments.positional
    named = arguments.values(*NEW_BRANCH) or start or [posixpath.basename(path.rstrip("/"))]
    branch = COMPUTED if arguments.has("-d", "--detach") else named[0]
    return Switch(resolved(folder, path), branch, is_new_checkout=True, added_from=folder)


def _new_repository(arguments: Arguments, folder: str) -> Switch | None:
    paths = arguments.positional
    if arguments.name == "git clone" and len(paths) == 1:
        paths = [posixpath.basename(paths[0].rstrip("/")).removesuffix(".git")]
    return Switch(resolved(folder, paths[-1]) if paths else folder, COMPUTED, is_new_checkout=True)


def _renamed(arguments: Arguments, folder: str) -> Switch | None:
    if not arguments.has("-m", "-M", "--move"):
        return None
    names = arguments.positional
    return Switch(folder, names[0] if len(names) == 1 else COMPUTED)


def _rebased(arguments: Arguments, folder: str) -> Switch | None:
    return Switch(folder, arguments.positional[1]) if len(arguments.positional) == 2 else None


_SWITCHES = {
    "git switch": _switch,
    "git checkout": _checkout,
    "git worktree": _worktree,
    "git init": _new_repository,
    "git clone": _new_repository,
    "git branch": _renamed,
    "git rebase": _rebased,
}
