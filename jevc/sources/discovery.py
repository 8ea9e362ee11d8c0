"""Where a command runs: the root, and the specs that its arguments select."""

from __future__ import annotations

import os
from collections.abc import Sequence

from jevc.errors import JevcError
from jevc.files.naming import SUFFIX
from jevc.sources import git
from jevc.sources.disk import Disk
from jevc.sources.tree import Tree

TYPE_CHECKING = False  # a cached run loads this module, and `typing` is slow to import
if TYPE_CHECKING:
    from jevc.files.source import Source


class NoSpec(JevcError):
    """There is nothing to check, which is no pass."""


def open_disk(root: str | None, paths: Sequence[str] = ()) -> Disk:
    """The root is `--root`, else the git top level, else the working folder.

    An argument in another project brings that project's root.
    """
    if root is not None:
        return Disk(root)
    here = git.top_level(".") or os.getcwd()
    if paths and _from_root(here, paths[0]) is None:
        folder = paths[0]
        if not os.path.isdir(folder):
            folder = os.path.dirname(folder) or "."
        return Disk(git.top_level(folder) or folder)
    return Disk(here)


def in_root(tree: Tree, argument: str) -> str:
    """A path from the command line, relative to the root."""
    path = _from_root(tree.root, argument)
    if path is None:
        raise JevcError(f"{argument} is outside the project's root; choose another with --root")
    return path


def shown(tree: Tree, path: str) -> str:
    """A path from the root, as the user would type it in the working folder."""
    return os.path.relpath(os.path.join(tree.root, path)).replace(os.sep, "/")


def find_specs(source: Source, scopes: Sequence[str]) -> list[str]:
    """A scope is a spec or a folder; the empty one is the root."""
    specs: dict[str, None] = {}
    for scope in scopes:
        if scope.endswith((".yaml", ".yml")) and source.read(scope) is not None:
            specs[scope] = None
        else:
            found = source.files(scope, [SUFFIX])
            specs.update((path, None) for path in found if path.endswith(SUFFIX))
    return list(specs)


def scopes_of(tree: Tree, arguments: Sequence[str]) -> list[str]:
    for argument in arguments:
        if not os.path.exists(argument):
            raise JevcError(f"{argument} does not exist")
        if not os.path.isdir(argument) and not argument.endswith((".yaml", ".yml")):
            raise JevcError(f"{argument} is no spec: a spec's name ends in {SUFFIX}")
    return [in_root(tree, argument) for argument in arguments] or [""]


def no_spec(scopes: Sequence[str]) -> NoSpec:
    where = ", ".join(scope for scope in scopes if scope) or "this project"
    return NoSpec(f"found no *{SUFFIX} in {where}; `jevc init` writes one")


def _from_root(root: str, argument: str) -> str | None:
    # A file that is itself a symlink keeps its name.
    folder, name = os.path.split(os.path.abspath(argument))
    real = os.path.join(os.path.realpath(folder), name)
    if os.path.isdir(real):
        real = os.path.realpath(real)
    path = os.path.relpath(real, root).replace(os.sep, "/")
    if path.partition("/")[0] == "..":
        return None
    return "" if path == "." else path
