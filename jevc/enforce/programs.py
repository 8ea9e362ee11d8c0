"""The compiled programs of a project's specs, found without reading any spec."""

import json
import os
import posixpath
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from jevc.errors import ProgramError
from jevc.files.naming import beside
from jevc.files.source import Source
from jevc.limits import DATA_FILE_BYTES
from jevc.program.model import Program
from jevc.program.stored import FILE_NAME, from_json
from jevc.sources.discovery import find_specs
from jevc.sources.disk import Disk


class Compiled(NamedTuple):
    spec: str
    path: str  # of its decisions.json
    program: Program


def programs_in_force(tracked: Source, disk: Disk, scopes: Sequence[str]) -> list[Compiled]:
    """What git holds, and also the working tree's version where that differs.

    So an edit that is not staged can add a rule, and cannot take one away.
    """
    specs = find_specs(tracked, scopes)
    if not specs:  # nothing is added yet
        tracked = disk
        specs = find_specs(disk, scopes)
    found = compiled_from(tracked, specs)
    places = _usual_places(specs) | {compiled.path: compiled.spec for compiled in found}
    for path, spec in places.items():
        on_disk = _compiled(_as_saved(disk, path), path, specs, spec)
        if on_disk and on_disk not in found:
            found.append(on_disk)
    missing = set(specs) - {compiled.spec for compiled in found}
    if missing:
        help = f"run `jevc compile`, and `git add` its {FILE_NAME}"
        raise ProgramError(f"{min(missing)} has no compiled program", help=help)
    return found


def compiled_from(source: Source, specs: Sequence[str], or_skip: bool = False) -> list[Compiled]:
    """A damaged program raises ProgramError, or with `or_skip` is left out."""
    usual = _usual_places(specs)
    found = []
    for path in source.files("", [FILE_NAME]):
        if posixpath.basename(path) != FILE_NAME:
            continue
        try:
            found.append(
                _compiled(source.read(path, DATA_FILE_BYTES), path, specs, usual.get(path))
            )
        except ProgramError:
            if not or_skip:
                raise
    return list(filter(None, found))


def _as_saved(disk: Disk, path: str) -> bytes | None:
    """`Disk.read` would list the index again, for what a sparse checkout leaves out."""
    file = os.path.join(disk.root, path)
    if not os.path.isfile(file):
        return None
    with open(file, "rb") as opened:
        return opened.read(DATA_FILE_BYTES)


def _usual_places(specs: Iterable[str]) -> dict[str, str]:
    return {posixpath.join(beside(spec, ""), FILE_NAME): spec for spec in specs}


def _compiled(
    content: bytes | None, path: str, specs: Sequence[str], expected: str | None
) -> Compiled | None:
    """None unless the file belongs to one of the `specs`: others may use the same file name."""
    if content is None:
        return None
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        data = None
    spec = _spec_of(data, path)
    if spec is None and expected:
        raise ProgramError(f"{path} is damaged", help="run `jevc compile`")
    if spec is None or spec not in specs:
        return None
    return Compiled(spec, path, from_json(data, path))


def _spec_of(data: Any, path: str) -> str | None:
    if not isinstance(data, dict) or not isinstance(data.get("spec"), str):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), data["spec"]))
