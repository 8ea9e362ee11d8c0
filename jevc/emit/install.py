"""`to`: putting an artifact where its host reads it, and taking it away again.

The artifact names that place, so that a later run can clear it when the spec no longer does.
"""

import contextlib
import json
import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from jevc.emit.code.literals import quoted
from jevc.emit.registry import TARGETS, Target
from jevc.files.naming import GENERATED
from jevc.files.source import Source, relative, resolve
from jevc.files.text import decode
from jevc.findings.catalog.targets import BROKEN_EMIT
from jevc.findings.model import InvalidInput, Location
from jevc.hosts.claude.permissions import recorded_entries, set_permissions, union
from jevc.hosts.entries import Entries, project_folder
from jevc.hosts.protocol import Moment, host_named
from jevc.hosts.settings import Settings
from jevc.hosts.switches import switch_that_is_off
from jevc.limits import DATA_FILE_BYTES
from jevc.spec.model import Spec

_KEY = "installedIn"
_COMMENT = "# Installed in"


class Copies:
    """The hosts' files as they must become, for the artifacts of one output folder."""

    def __init__(self, source: Source, out: str) -> None:
        self._source = source
        self._out = out
        self.texts: dict[str, str | None] = {}  # None: the file must go
        self.interim: dict[str, str] = {}

    def install(
        self, name: str, text: str, to: str, at: Location, moments: Collection[Moment]
    ) -> str:
        """Returns the artifact, which now names `to`."""
        target, current = TARGETS[name], self._current(to)
        if current is None and self._source.names(to):
            raise InvalidInput(BROKEN_EMIT.at(at, f"`{to}` is a folder", "name a file"))
        place = relative(to, self._out)
        if target.is_permissions:
            self._set_permissions(target, to, text)
            return _as_json(json.loads(text) | {_KEY: place})
        if target.host:
            self._register(target, to, moments)
            self._refuse_if_switched_off(target, to)
        elif not (current or "").strip() or _is_generated(current):
            self.texts[to] = text
        else:
            message = f"`{to}` exists, and jevc did not write it"
            help = "move its rules into the spec and delete it: a policy is replaced whole"
            raise InvalidInput(BROKEN_EMIT.at(at, message, help))
        return f"{text}{_COMMENT} {quoted(place)}\n"

    def withdraw(self, kept: Collection[tuple[str, str | None]] = ()) -> None:
        """Clears each place that an artifact names, but for the `kept` targets and places."""
        for name, target in TARGETS.items():
            place = self._recorded_place(target)
            if place is None or (name, place) in kept or self._current(place) is None:
                continue
            if target.is_permissions:
                self._set_permissions(target, place, "")
            elif target.host:
                self._register(target, place, ())
            elif _is_generated(self._current(place)):
                self.texts[place] = None

    def _set_permissions(self, target: Target, place: str, artifact: str) -> None:
        settings = Settings(self._current(place) or "", place)
        recorded_place = self._recorded_place(target)
        old = recorded_entries(self._earlier(target) if recorded_place == place else "")
        new = recorded_entries(artifact)
        set_permissions(settings, old, new)
        self.texts[place] = settings.text
        if artifact and old != new and recorded_place in (None, place) and self._has_folder():
            record = {"permissions": union(old, new), _KEY: relative(place, self._out)}
            self.interim[self._path(target)] = _as_json(record)

    def _register(self, target: Target, place: str, moments: Collection[Moment]) -> None:
        entries = entries_in(Settings(self._current(place) or "", place), target)
        entries.register(self._path(target), moments)
        self.texts[place] = entries.text

    def _refuse_if_switched_off(self, target: Target, place: str) -> None:
        host = host_named(str(target.host))
        folder = project_folder(place, target.places[0])
        paths = [*(posixpath.join(folder, name) for name in host.SETTINGS), place]
        # A file that git ignores is one user's choice, which `jevc doctor` reports.
        shared = [path for path in paths if path == place or self._is_shared(path)]
        files = {path: self._source.read(path, DATA_FILE_BYTES) for path in shared}
        if switch := switch_that_is_off(host, files):
            message = f"`{switch.key}` here switches hooks off, so jevc's would never run"
            help = "remove it, or remove `to` from the spec"
            raise InvalidInput(BROKEN_EMIT.at(Location(switch.file), message, help))

    def _recorded_place(self, target: Target) -> str | None:
        if not target.places:
            return None
        mark = rf'"{_KEY}":\s*' if target.is_permissions else f"(?m)^{_COMMENT} "
        if found := re.search(rf'{mark}("(?:[^"\\]|\\.)*")', self._earlier(target)):
            with contextlib.suppress(ValueError, InvalidInput):  # damaged: `compile` rewrites it
                return resolve(json.loads(found[1]), Location(self._path(target)))
        return None

    def _is_shared(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return name in self._source.names(folder) and not self._source.is_ignored(path)

    def _has_folder(self) -> bool:
        return bool(self._source.names(self._out))

    def _path(self, target: Target) -> str:
        return posixpath.join(self._out, target.file_name)

    def _earlier(self, target: Target) -> str:
        data = self._source.read(self._path(target), DATA_FILE_BYTES)
        return (data or b"").decode(errors="replace")

    def _current(self, path: str) -> str | None:
        if path in self.texts:
            return self.texts[path]
        data = self._source.read(path, DATA_FILE_BYTES)
        return None if data is None else decode(data, path)


class DeadHooks(NamedTuple):
    place: str
    scripts: list[str]
    text: str | None  # of the place, without them; None if it must go


def entries_in(settings: Settings, target: Target) -> Entries:
    folder = project_folder(settings.document.path, target.places[0])
    return Entries(host_named(str(target.host)), settings, folder)


def dead_hooks(
    source: Source, copies: Collection[str], outs: Collection[str]
) -> Iterator[DeadHooks]:
    """Entries whose script is gone, and is in none of `outs`, where it would be written again."""
    hooks = [target for target in TARGETS.values() if target.host]
    places = {target.places[0] for target in hooks}
    places.update(place for place in copies if place.endswith(".json"))
    for place in sorted(places):
        with contextlib.suppress(InvalidInput):  # a spec that writes there reports it
            data = source.read(place) or b""
            present = [target for target in hooks if target.file_name.encode() in data]
            if present:
                settings = Settings(decode(data, place), place)
                dead = _remove_dead_hooks(source, settings, present, outs)
                if dead:
                    yield DeadHooks(place, dead, entries_in(settings, present[0]).text)


def _remove_dead_hooks(
    source: Source, settings: Settings, targets: list[Target], outs: Collection[str]
) -> list[str]:
    dead = []
    for target in targets:
        entries = entries_in(settings, target)
        for script in entries.scripts():
            folder, name = posixpath.split(script)
            if name == target.file_name and folder not in outs and source.read(script) is None:
                entries.register(script, ())
                dead.append(script)
    return dead


def own_places(spec: Spec) -> Iterator[str]:
    """The hosts' files that the spec replaces whole, so that no other spec may write them."""
    for request in spec.emit:
        target = TARGETS.get(request.target)
        if request.to and not (target and target.shares_place):
            yield request.to


def with_permissions(settings_text: str, path: str, artifact: str) -> str:
    """A settings file, with the entries of a target that `is_permissions` added."""
    settings = Settings(settings_text, path)
    set_permissions(settings, {}, recorded_entries(artifact))
    return settings.text


def _as_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _is_generated(text: str | None) -> bool:
    return bool(re.match(f"(<{{7}} .*\n)?# {GENERATED} ", text or ""))
