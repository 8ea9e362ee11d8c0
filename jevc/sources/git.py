"""Running git. A cached run loads this, so it imports little."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from jevc.errors import JevcError

TYPE_CHECKING = False  # a cached run loads this module, and `typing` is slow to import
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import BinaryIO

# A hook inherits these from git. They are about the repository that it runs in, and no other.
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def top_level(folder: str) -> str | None:
    """Found without running git: `.git` is a folder, or in a worktree or submodule a file."""
    folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def from_top_level(root: str, path: str) -> str:
    """A path from the root, as the tools that see the whole repository know it."""
    top = top_level(root) or root
    return os.path.relpath(os.path.join(root, path), top).replace(os.sep, "/")


def run(
    root: str, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
) -> bytes:
    with start(root, *args, env=env) as process:
        output, errors = process.communicate(stdin)
    if process.returncode:
        raise JevcError(f"git {args[0]}: {errors.decode(errors='replace').strip()}")
    return output


def run_lightly(root: str, *args: str) -> bytes:
    """`run`, without the import of subprocess, which would be a fifth of a cached check."""
    if not hasattr(os, "posix_spawnp"):
        return run(root, *args)
    try:
        with _unnamed_file() as output:  # a pipe would wake us for every 4 KB of a long listing
            streams = [
                (os.POSIX_SPAWN_DUP2, output.fileno(), 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            command = ["git", "-C", root, *args]
            child = os.posix_spawnp("git", command, environment(root), file_actions=streams)
            if os.waitpid(child, 0)[1] == 0:
                output.seek(0)
                return output.read()
    except OSError:
        pass
    return run(root, *args)  # it says why


def _unnamed_file() -> BinaryIO:
    """As `tempfile.TemporaryFile`, which is slow to import too."""
    path = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"jevc-{os.urandom(8).hex()}")
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return open(descriptor, "r+b")


def start(root: str, *args: str, env: Mapping[str, str] | None = None) -> Popen[bytes]:
    """A git with a pipe for each stream. `env` adds variables."""
    from subprocess import PIPE, Popen

    command, variables = ["git", *args], {**environment(root), **(env or {})}
    try:
        return Popen(command, cwd=root, env=variables, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    except FileNotFoundError:
        raise JevcError("git is not installed") from None


def environment(root: str) -> dict[str, str]:
    """For a git that starts in `root`, which may be a subfolder, a submodule or elsewhere."""
    # Some editors set GIT_LITERAL_PATHSPECS and its like, which change what our arguments mean.
    variables = {name: os.environ[name] for name in os.environ if not name.endswith("_PATHSPECS")}
    inherited = [name for name in _PLACES if name in variables]
    if not inherited:
        return variables
    top = top_level(root)
    if top is None or top != top_level("."):
        for name in inherited:
            del variables[name]
    elif "GIT_DIR" in variables:  # with this alone, git takes its working folder for the top
        variables["GIT_DIR"] = os.path.abspath(variables["GIT_DIR"])
        variables["GIT_WORK_TREE"] = top
    return variables


def paths_in(output: bytes) -> list[str]:
    """The paths that git printed with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def ignored(root: str, paths: Iterable[str]) -> set[str]:
    """Those that an ignore rule matches and that are not tracked."""
    # `./` keeps a name that starts with a colon from being read as git's own syntax.
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    try:
        output = run(root, "check-ignore", "-z", "--stdin", stdin=asked)
    except JevcError:  # as it does when none is ignored
        return set()
    return {path.removeprefix("./") for path in paths_in(output)}


def blob(root: str, id: str, checked_out_at: str | None = None) -> bytes:
    """With a path, the content goes through that path's filters, such as Git LFS."""
    how = ("blob",) if checked_out_at is None else ("--filters", f"--path={checked_out_at}")
    try:
        return run(root, "cat-file", *how, id)
    except JevcError as error:
        raise JevcError(f"git could not read the object {id} ({error})") from None


def is_blob(data: bytes, id: str) -> bool:
    """Whether `id` names this content."""
    import hashlib

    algorithm = "sha1" if len(id) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest() == id
