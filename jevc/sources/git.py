"""The few things that jevc asks of git."""

import os

from jevc.errors import JevcError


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


def run(root: str, *args: str, stdin: bytes | None = None) -> bytes:
    import subprocess

    try:
        done = subprocess.run(["git", *args], cwd=root, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise JevcError("git is not installed") from None
    if done.returncode:
        raise JevcError(f"git {args[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def list_files(root: str, *options: str) -> set[str]:
    output = run(root, "ls-files", "-z", *options)
    return {os.fsdecode(path) for path in output.split(b"\0") if path}


def working_files(root: str) -> set[str]:
    """The files on disk that git tracks or does not ignore."""
    tagged = list_files(root, "-t", "--cached", "--others", "--deleted", "--exclude-standard")
    removed = {line[2:] for line in tagged if line.startswith("R")}
    return {line[2:] for line in tagged} - removed
