"""Where a tool call happens in a git checkout, read from the disk: a hook has no time for git."""

import os

_ON_BRANCH = "ref: refs/heads/"


class Disk:
    """What a hook may look up about the places that one call names."""

    def __init__(self) -> None:
        self._repositories: dict[str, str | None] = {}

    def names_of(self, path: str, root: str, follows_link: bool) -> list[str]:
        """An absolute path as written and as it really is, each from the top of its worktree."""
        folder, name = os.path.split(path)
        if follows_link or name in ("", ".", ".."):
            folder, name = path, ""
        names = []
        for spelling in dict.fromkeys((os.path.normpath(folder), os.path.realpath(folder))):
            names.append(os.path.join(self._from_worktree(spelling, root), name))
        return names

    def top(self, path: str) -> str | None:
        found = _checkout(path)
        return found[0] if found else None

    def branch(self, path: str) -> str | None:
        return branch(path)

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def _from_worktree(self, path: str, root: str) -> str:
        ours = self._repository_at(root)
        top = path
        while ours and top != os.path.dirname(top):
            if self._repository_at(top) == ours:
                return os.path.join(".", os.path.relpath(path, top)).replace(os.sep, "/")
            top = os.path.dirname(top)
        return path

    def _repository_at(self, folder: str) -> str | None:
        """None unless the folder is the top of a checkout."""
        if folder not in self._repositories:
            found = os.path.exists(os.path.join(folder, ".git")) and _checkout(folder)
            self._repositories[folder] = _repository(found[1]) if found else None
        return self._repositories[folder]


def from_root(path: str, root: str) -> str:
    """An absolute path as the root names it, also through a link to the root; else absolute."""
    for spelling in (os.path.normpath(path), os.path.realpath(path)):
        if os.path.join(spelling, "").startswith(os.path.join(root, "")):
            return os.path.relpath(spelling, root).replace(os.sep, "/")
    return os.path.normpath(path)


def root_for(path: str, root: str) -> str:
    """The worktree of the root's repository that holds `path`, since the same rules hold there."""
    ours, theirs = _checkout(root), _checkout(path)
    if ours and theirs and ours[0] == root and _repository(ours[1]) == _repository(theirs[1]):
        return theirs[0]
    return root


def branch(path: str) -> str | None:
    """None outside git, on a detached HEAD, and where the refs are not kept in files."""
    found = _checkout(path)
    head = _first_line(os.path.join(found[1], "HEAD")) if found else ""
    name = head.removeprefix(_ON_BRANCH)
    return name if head.startswith(_ON_BRANCH) and name != ".invalid" else None


def _checkout(path: str) -> tuple[str, str] | None:
    """The top of the checkout that holds `path`, and its git folder."""
    try:
        top = os.path.realpath(path)
    except ValueError:  # no file can have such a name
        return None
    while not os.path.exists(os.path.join(top, ".git")):
        if top == os.path.dirname(top):
            return None
        top = os.path.dirname(top)
    marker = os.path.join(top, ".git")
    if os.path.isfile(marker):
        return top, os.path.join(top, _first_line(marker).removeprefix("gitdir: "))
    return top, marker


def _repository(git_folder: str) -> str:
    shared = _first_line(os.path.join(git_folder, "commondir"))
    return os.path.realpath(os.path.join(git_folder, shared))


def _first_line(file: str) -> str:
    try:
        with open(file, "rb") as opened:
            return os.fsdecode(opened.readline().strip())
    except OSError:
        return ""
