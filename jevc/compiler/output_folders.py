"""Which folders are jevc's, and which of those have lost their spec."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jevc.emit.registry import OWNED_NAMES
from jevc.errors import JevcError
from jevc.files.source import Source, holds_artifacts
from jevc.findings.catalog.artifacts import FOREIGN_OUTPUT
from jevc.findings.catalog.files import NEWER_FORMAT
from jevc.findings.model import Finding, InvalidInput, Location
from jevc.limits import DATA_FILE_BYTES
from jevc.program.stored import FILE_NAME, FORMAT
from jevc.sources.writing import TEMPORARY_SUFFIX

_LITTER = ("__pycache__", ".DS_Store", TEMPORARY_SUFFIX)


class _Marker(NamedTuple):
    """What a folder's decisions.json says of itself."""

    format: int
    spec: str


def claim_findings(source: Source, out: str, at: Location) -> Iterator[Finding]:
    """Why jevc may not write to `out`, if so."""
    marker = _marker(source, out)
    if marker and marker.format > FORMAT:
        message = f"this file has format {marker.format}, and this jevc writes format {FORMAT}"
        yield NEWER_FORMAT.at(Location(posixpath.join(out, FILE_NAME)), message, "upgrade jevc")
    elif not marker and not _is_free_or_ours(source, out):
        message = f"`{out or '.'}` already holds files, and jevc did not write them"
        yield FOREIGN_OUTPUT.at(at, message, "set `out` to a new or empty folder")


def owner(source: Source, folder: str) -> str | None:
    """The spec that the folder's decisions.json was compiled from."""
    marker = _marker(source, folder)
    return marker.spec if marker else None


def owned_files(source: Source, folder: str) -> list[str]:
    names = source.names(folder)
    # decisions.json last: while it is there, an interrupted removal can be finished.
    return [posixpath.join(folder, name) for name in reversed(OWNED_NAMES) if name in names]


def orphan_folders(
    source: Source, scopes: Sequence[str], outs: Mapping[str, str | None]
) -> dict[str, str]:
    """Each output folder whose spec is gone or writes elsewhere, with that spec.

    `outs` has the folder of each spec in this run, or None for one that did not load.
    """
    orphans = {}
    in_use = set(outs.values())
    for path in source.files("", [FILE_NAME]):
        folder, name = posixpath.split(path)
        if name != FILE_NAME or folder in in_use:
            continue
        spec = _last_owner(source, folder)
        if spec is None:
            continue
        in_scope = any(not scope or f"{folder}/".startswith(f"{scope}/") for scope in scopes)
        # A spec that is still there and not in this run may well write here.
        if outs.get(spec) is not None or (in_scope and source.read(spec) is None):
            _refuse_misnamed(source, spec)
            orphans[folder] = spec
    return orphans


def _refuse_misnamed(source: Source, spec: str) -> None:
    """Or a slip in the file's name would take the guard away."""
    misnamed = f"{spec.removesuffix('.yaml')}.yml"
    if source.read(spec) is None and source.read(misnamed) is not None:
        raise JevcError(f"{misnamed} is not read as a spec", help=f"rename it to {spec}")


def _last_owner(source: Source, folder: str) -> str | None:
    """The spec of a folder that this jevc could clear."""
    marker = _marker(source, folder)
    if marker is None or marker.format > FORMAT:
        return None
    # A decisions.json that was copied in among a user's files makes no output folder.
    return marker.spec if _is_free_or_ours(source, folder, besides=FILE_NAME) else None


def _marker(source: Source, folder: str) -> _Marker | None:
    try:
        data = json.loads(source.read(posixpath.join(folder, FILE_NAME), DATA_FILE_BYTES) or b"")
    except (ValueError, RecursionError, InvalidInput):
        return None
    match data:
        case {"format": int(version), "spec": str(spec)}:
            path = posixpath.normpath(posixpath.join(folder, spec))
            return None if path.startswith(("/", "../")) else _Marker(version, path)
    return None


def _is_free_or_ours(source: Source, folder: str, besides: str = "") -> bool:
    """Without asking its decisions.json, which may be missing, damaged or in conflict."""
    if source.read(folder, DATA_FILE_BYTES) is not None:
        return False
    is_free = all(name.endswith(_LITTER) or name == besides for name in source.names(folder))
    return is_free or holds_artifacts(source, folder)
