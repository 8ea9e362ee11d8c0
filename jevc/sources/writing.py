"""Writes that an interrupt, a full disk or a second process cannot tear."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping

from jevc.sources.disk import Disk

TEMPORARY_SUFFIX = ".jevc-tmp"


@contextlib.contextmanager
def exclusive(disk: Disk) -> Iterator[None]:
    """Hold this from reading the files until their replacements are written."""
    from filelock import FileLock

    name = f"jevc-{hashlib.sha256(os.fsencode(disk.root)).hexdigest()[:16]}.lock"
    with FileLock(os.path.join(tempfile.gettempdir(), name), mode=0o666):
        yield


def write_files(
    disk: Disk, contents: Mapping[str, bytes | None], first: Mapping[str, bytes] | None = None
) -> None:
    """Replaces the files in the order given; None removes one. Call it under `exclusive`.

    Every new file is complete on disk before the first old one is replaced. The files in `first`
    come before the others, which may then replace them again.
    """
    first = first or {}
    steps = []
    for path, early in first.items():
        is_final = early == contents.get(path)
        steps.append((path, early, "" if is_final else ".first"))
    for path, data in contents.items():
        if data is not None and data != first.get(path):
            steps.append((path, data, ""))
    _replace(disk, steps)
    for path, data in contents.items():
        if data is None:
            _remove(disk, path)


def write_report(path: str, text: str) -> None:
    """To a path from the command line, which may lie anywhere."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "wb") as file:
        file.write(text.encode(errors="replace"))


def _replace(disk: Disk, steps: list[tuple[str, bytes, str]]) -> None:
    """Each step has a path, its content, and a tag for the name of its temporary file."""
    staged: dict[str, str] = {}
    try:
        for path, data, tag in steps:
            real = disk.real_path(path)
            folder, name = os.path.split(real)
            # A fixed name, so the next write reuses what a killed one left behind.
            temporary = os.path.join(folder, f".{name}{tag}{TEMPORARY_SUFFIX}")
            staged[temporary] = real
            _stage(temporary, data, like=real)
        for temporary, real in staged.items():
            os.replace(temporary, real)
    finally:
        for temporary in staged:
            with contextlib.suppress(OSError):
                os.unlink(temporary)


def _remove(disk: Disk, path: str) -> None:
    folder, name = os.path.split(path)
    with contextlib.suppress(FileNotFoundError):  # outside a sparse checkout
        os.unlink(os.path.join(disk.real_path(folder), name))
    with contextlib.suppress(OSError):  # only an empty folder goes
        os.rmdir(os.path.join(disk.root, folder))


def _stage(temporary: str, data: bytes, like: str) -> None:
    os.makedirs(os.path.dirname(temporary), exist_ok=True)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(temporary)
    with open(temporary, "xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    with contextlib.suppress(FileNotFoundError):
        shutil.copymode(like, temporary)
