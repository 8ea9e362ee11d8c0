"""Small records in the git folder. Each is written whole, so a kill or a rival cannot tear one."""

import contextlib
import hashlib
import json
import os
import time
from typing import Any

from jevc.errors import JevcError
from jevc.sources import git

_KEPT_SECONDS = 30 * 24 * 60 * 60

Key = tuple[object, ...]


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=12).hexdigest()


class Store:
    """One for each worktree, and one that they share. A key is only ever kept as its digest."""

    def __init__(self, root: str, is_shared: bool = False) -> None:
        top = git.top_level(root)
        if top is None:
            raise JevcError("this is not a git repository, so there is no place for a session")
        self._folder = os.path.join(_git_folder(top, is_shared), "jevc")
        self._project = git.from_top_level(root, "")

    def has(self, key: Key) -> bool:
        return os.path.exists(self._path(key))

    def read(self, key: Key) -> Any:
        """None if there is no such record, or no sound one."""
        try:
            with open(self._path(key), "rb") as file:
                return json.load(file)
        except (FileNotFoundError, ValueError):
            return None

    def write(self, key: Key, value: object) -> None:
        os.replace(self._staged(value), self._path(key))

    def write_first(self, key: Key, value: object) -> bool:
        """Whether this was the first: a record that is there already stays."""
        staged = self._staged(value)
        try:
            os.link(staged, self._path(key))
        except FileExistsError:
            return False
        except OSError:  # this file system has no links
            if self.has(key):
                return False
            os.replace(staged, self._path(key))
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(staged)
        return True

    def forget_old(self) -> None:
        for entry in os.scandir(self._folder):
            with contextlib.suppress(FileNotFoundError):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(entry.path)

    def _path(self, key: Key) -> str:
        return os.path.join(self._folder, digest(json.dumps([self._project, *key])))

    def _staged(self, value: object) -> str:
        os.makedirs(self._folder, exist_ok=True)
        path = os.path.join(self._folder, f"{os.urandom(8).hex()}.tmp")
        with open(path, "w", encoding="ascii") as file:
            json.dump(value, file)
        return path


def _git_folder(top: str, is_shared: bool) -> str:
    marker = os.path.join(top, ".git")
    if os.path.isdir(marker):
        return marker
    found = git.run(top, "rev-parse", "--git-common-dir" if is_shared else "--git-dir")
    return os.path.join(top, os.fsdecode(found).removesuffix("\n"))
