"""Makes the writes of one lift all or nothing, though the process be killed between two of them.

The files' old texts wait beside the spec until the last write is done. While they are there,
`check` fails, and the next lift puts them back. Call both functions under `exclusive`.
"""

import hashlib
import json
from collections.abc import Mapping

from jevc.errors import JevcError
from jevc.files.naming import undo_path
from jevc.files.shapes import Shape, validator
from jevc.limits import DATA_FILE_BYTES
from jevc.sources.disk import Disk
from jevc.sources.writing import write_files


class _Replaced(Shape):
    old_text: str | None  # None for a new file
    new_digest: str


def write_together(disk: Disk, spec_path: str, files: Mapping[str, bytes]) -> list[str]:
    """Returns the paths whose content changed."""
    record = {}
    for path, new in files.items():
        old = disk.read(path, DATA_FILE_BYTES)
        if old != new:
            old_text = None if old is None else old.decode()
            record[path] = {"old_text": old_text, "new_digest": _digest(new)}
    changed = {path: files[path] for path in record}
    if len(changed) < 2:
        write_files(disk, changed)
    else:
        write_files(disk, {undo_path(spec_path): json.dumps(record).encode(), **changed})
        write_files(disk, {undo_path(spec_path): None})
    return list(changed)


def undo_unfinished(disk: Disk, spec_path: str) -> bool:
    """Whether there was a lift to undo. A file that has been edited since then is left alone."""
    path = undo_path(spec_path)
    data = disk.read(path, DATA_FILE_BYTES)
    if data is None:
        return False
    try:
        record = _parsed(disk, data)
    except (ValueError, AttributeError, RecursionError):
        help = "delete it, and restore the spec, its cases and its lock from git"
        raise JevcError(f"{path} is damaged", help=help) from None
    old: dict[str, bytes | None] = {}
    for file, replaced in record.items():
        present = disk.read(file, DATA_FILE_BYTES)
        if present is not None and _digest(present) == replaced.new_digest:
            old[file] = None if replaced.old_text is None else replaced.old_text.encode()
    write_files(disk, old | {path: None})
    return True


def _parsed(disk: Disk, data: bytes) -> dict[str, _Replaced]:
    record = {}
    for file, entry in json.loads(data).items():
        # The record may have come with a clone, and git runs what its own folder says.
        if ".git" in disk.followed(file).lower().split("/"):
            raise ValueError(file)
        record[file] = validator(_Replaced).validate_python(entry)
    return record


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
