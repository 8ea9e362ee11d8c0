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
from jevc.emit.registry import TARGETS
from jevc.emit.target import GENERATED
from jevc.files.source import Source, relative, resolve
from jevc.files.text import decode
from jevc.findings.catalog.targets import BROKEN_EMIT
from jevc.findings.model import InvalidInput, Location
from jevc.hosts.claude.settings import SETTINGS, Settings, recorded_entries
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

    def install(self, target: str, text: str, to: str, at: Location) -> str:
        """Returns the artifact, which now names `to`."""
        current = self._current(to)
        if current is None and self._source.names(to):
            raise InvalidInput(BROKEN_EMIT.at(at, f"`{to}` is a folder", "name a file"))
        if TARGETS[target].shares_place:
            self.texts[to] = self._settings(target, current or "", to, text)
        elif not (current or "").strip() or _is_generated(current):
            self.texts[to] = text
        else:
            message = f"`{to}` exists, and jevc did not write it"
            help = "move its rules into the spec and delete it: a policy is replaced whole"
            raise InvalidInput(BROKEN_EMIT.at(at, message, help))
        place = relative(to, self._out)
        if TARGETS[target].is_permissions:
            data = json.loads(text) | {_KEY: place}
            return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
        return f"{text}{_COMMENT} {quoted(place)}\n"

    def withdraw(self, kept: Collection[tuple[str, str | None]] = ()) -> None:
        """Clears each place that an artifact names, but for the `kept` targets and places."""
        for target in TARGETS:
            place = self._recorded_place(target)
            if place is None or (target, place) in kept:
                continue
            current = self._current(place)
            if TARGETS[target].shares_place and current is not None:
                self.texts[place] = self._settings(target, current, place, None)
            elif _is_generated(current):
                self.texts[place] = None

    def _settings(self, target: str, current: str, place: str, artifact: str | None) -> str:
        settings = Settings(current, place)
        if TARGETS[target].is_permissions:
            was_here = self._recorded_place(target) == place
            old = recorded_entries(self._earlier(target) if was_here else "")
            settings.set_permissions(old, recorded_entries(artifact or ""))
        elif artifact is None:
            settings.remove_hook(self._path(target))
        else:
            settings.register_hook(self._path(target))
        return settings.text

    def _recorded_place(self, target: str) -> str | None:
        if not TARGETS[target].places:
            return None
        mark = rf'"{_KEY}":\s*' if TARGETS[target].is_permissions else f"(?m)^{_COMMENT} "
        if found := re.search(rf'{mark}("(?:[^"\\]|\\.)*")', self._earlier(target)):
            with contextlib.suppress(ValueError, InvalidInput):  # damaged: `compile` rewrites it
                return resolve(json.loads(found[1]), Location(self._path(target)))
        return None

    def _path(self, target: str) -> str:
        return posixpath.join(self._out, TARGETS[target].file_name)

    def _earlier(self, target: str) -> str:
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
    text: str  # of the place, without them


def dead_hooks(
    source: Source, copies: Collection[str], outs: Collection[str]
) -> Iterator[DeadHooks]:
    """Entries whose script is gone, and is in none of `outs`, where it would be written again."""
    places = {SETTINGS, *(place for place in copies if place.endswith(".json"))}
    for place in sorted(places):
        try:
            settings = Settings(decode(source.read(place) or b"", place), place)
            scripts = settings.hook_scripts()
            strays = [script for script in scripts if posixpath.dirname(script) not in outs]
            dead = [script for script in strays if source.read(script) is None]
        except InvalidInput:  # a spec that writes there reports it
            continue
        for script in dead:
            settings.remove_hook(script)
        if dead:
            yield DeadHooks(place, dead, settings.text)


def own_places(spec: Spec) -> Iterator[str]:
    """The hosts' files that the spec replaces whole, so that no other spec may write them."""
    for request in spec.emit:
        target = TARGETS.get(request.target)
        if request.to and not (target and target.shares_place):
            yield request.to


def with_permissions(settings_text: str, path: str, artifact: str) -> str:
    """A settings file, with the entries of a target that `is_permissions` added."""
    settings = Settings(settings_text, path)
    settings.set_permissions({}, recorded_entries(artifact))
    return settings.text


def _is_generated(text: str | None) -> bool:
    return bool(re.match(f"(<{{7}} .*\n)?# {GENERATED} ", text or ""))
