"""Values kept between runs, in the user's cache folder. Any failure here is only a miss."""

from __future__ import annotations

import marshal
import os
import sys
import time
from collections.abc import Iterator
from functools import cache

from jevc.sources.read_log import digest

TYPE_CHECKING = False  # a cached run loads this module, and `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

_SEAL_BYTES = len(digest(b""))
_KEPT_SECONDS = 30 * 24 * 60 * 60
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def load(root: str, key: tuple[object, ...]) -> Any:
    """What `store` was given, or None."""
    path = _path(root, key)
    if path is None:
        return None
    try:
        with open(path, "rb") as file:
            seal, data = file.read(_SEAL_BYTES), file.read()
        return marshal.loads(data) if seal == _seal(path, data) else None
    except OSError:
        return None


def store(root: str, key: tuple[object, ...], value: Any) -> None:
    """`value` is made of Python's plain types."""
    path = _path(root, key)
    if path is None:
        return
    data = marshal.dumps(value)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        if not os.path.exists(path):
            _forget_old_entries(os.path.dirname(path))
        # Written in place: the seal gives away a file that a kill or a second writer tore.
        with open(path, "wb") as file:
            file.write(_seal(path, data) + data)
    except OSError:
        pass


def is_usable(root: str) -> bool:
    return _path(root, ()) is not None


def _path(root: str, key: tuple[object, ...]) -> str | None:
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):
        home = os.path.expanduser("~/.cache")
    folder = os.path.realpath(os.path.join(home, "jevc"))
    # A cache inside the project could be committed, and a commit must not vouch for itself.
    if not os.path.isabs(home) or folder.startswith(os.path.join(root, "")):
        return None
    return os.path.join(folder, digest(ascii((root, key, sys.executable)).encode()).hex())


def _seal(path: str, data: bytes) -> bytes:
    return digest(_installation() + os.fsencode(path) + data)


@cache
def _installation() -> bytes:
    """All that decides a result besides the project: our code, our libraries, and `~`."""
    facts = [sys.version, os.path.expanduser("~")]
    for folder in filter(os.path.isdir, sys.path):
        facts += sorted(name for name in os.listdir(folder) if name.endswith(".dist-info"))
    return digest(ascii((facts, list(_own_code(_PACKAGE)))).encode())


def _own_code(folder: str) -> Iterator[tuple[str, int, int, int]]:
    """Every file of the package, since templates decide artifacts too.

    To read them all would be a fifth of a cached run. Any write moves a file's time of status
    change, and no program can set that back.
    """
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_file():
            status = entry.stat()
            yield entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _own_code(entry.path)


def _forget_old_entries(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            os.unlink(entry.path)
