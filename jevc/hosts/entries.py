"""jevc's hooks in a host's file."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from jevc.files.source import relative
from jevc.hosts.launcher import launched_script, launcher
from jevc.hosts.protocol import Host, Moment
from jevc.hosts.settings import Settings, merged

_EVERY_TOOL = ("*", "", None)
# With one of these, a hook would not run for every call, or not be waited for. Others are kept.
_WEAKENING_KEYS = ("async", "asyncRewake", "if", "once", "matcher", "args", "enabled", "disabled")


class _Hook(NamedTuple):
    item: dict[str, Any]  # in the event's list: its group, or else the hook itself
    keys: dict[str, Any]


def project_folder(place: str, usual_place: str) -> str:
    """The folder that the host is started in, for it to read this file."""
    folder, ending = f"/{posixpath.dirname(place)}", f"/{posixpath.dirname(usual_place)}"
    return folder.removesuffix(ending).lstrip("/") if folder.endswith(ending) else ""


class Entries:
    """Each `script` is a path from the root."""

    def __init__(self, host: Host, settings: Settings, folder: str) -> None:
        self._host = host
        self._layout = host.LAYOUT
        self._settings = settings
        self._folder = "" if self._layout.starts_at_top else folder

    @property
    def text(self) -> str | None:
        """Of the file. None if nothing is left of it."""
        is_empty = self._settings.data in ({}, self._layout.frame)
        return None if is_empty and self._layout.holds_only_hooks else self._settings.text

    def scripts(self) -> list[str]:
        """Each script that jevc has registered."""
        scripts = []
        for moment in self._host.EVENTS:
            for hook in self._hooks(moment):
                script = launched_script(self._command(hook))
                if script:
                    scripts.append(posixpath.normpath(posixpath.join(self._folder, script)))
        return list(dict.fromkeys(scripts))

    def command(self, script: str, moment: Moment) -> str | None:
        return next(map(self._command, self._ours(script, moment)), None)

    def register(self, script: str, moments: Collection[Moment]) -> None:
        """It then runs at these moments, and at no others."""
        if moments:
            for key, value in self._layout.frame.items():
                self._settings.data.setdefault(key, value)
        chosen = next((hook.keys for hook in self._ours(script, "call")), {}).copy()
        for moment in self._host.EVENTS:
            if moment in moments:
                self._install(script, moment, chosen)
            else:
                self._remove(script, moment)

    def _install(self, script: str, moment: Moment, chosen: dict[str, Any]) -> None:
        """An entry keeps its place in the list, which is part of what Codex's users trust."""
        ours = self._ours(script, moment)
        keys = ours[0].keys if ours else {}
        is_in_place = len(ours) == 1 and ours[0].item.get("matcher") in _EVERY_TOOL
        if not is_in_place:
            self._remove(script, moment)
            event = self._host.EVENTS[moment]
            groups = self._settings.items("hooks", event)
            self._settings.put("hooks", event, [*groups, self._item(keys, moment)])
        for key in _WEAKENING_KEYS:
            keys.pop(key, None)
        keys.update(self._layout.keys)
        for key in self._layout.command_keys:
            path = relative(script, self._folder)
            keys[key] = launcher(self._host, moment, path, chosen.get(key))
        if moment == "call":
            for key, value in self._layout.call_keys.items():
                keys[key] = merged(keys.get(key), value)

    def _item(self, keys: dict[str, Any], moment: Moment) -> dict[str, Any]:
        if not self._layout.is_grouped:
            return keys
        return {"hooks": [keys]} if moment == "stop" else {"matcher": "*", "hooks": [keys]}

    def _remove(self, script: str, moment: Moment) -> None:
        event = self._host.EVENTS[moment]
        for hook in self._ours(script, moment):
            if self._layout.is_grouped:
                hook.item["hooks"].remove(hook.keys)
            if not hook.item.get("hooks"):
                items = self._settings.items("hooks", event)
                self._settings.put(
                    "hooks", event, [item for item in items if item is not hook.item]
                )

    def _ours(self, script: str, moment: Moment) -> list[_Hook]:
        """Each hook that runs the script, however it quotes the path."""
        path = re.escape(_unquoted(relative(script, self._folder)))
        runs_it = re.compile(rf"(?:_PROJECT_DIR\}}?/|\)/|(?:^|\s)(?:\./)?){path}(?:[\s;]|$)")
        return [
            hook for hook in self._hooks(moment) if runs_it.search(_unquoted(self._command(hook)))
        ]

    def _hooks(self, moment: Moment) -> Iterator[_Hook]:
        checked, event = self._settings.checked, self._host.EVENTS[moment]
        for index, item in enumerate(self._settings.items("hooks", event)):
            at = ("hooks", event, index)
            checked(item, {}, *at)
            hooks = item.get("hooks", []) if self._layout.is_grouped else [item]
            for number, keys in enumerate(checked(hooks, [], *at, "hooks")):
                yield _Hook(item, checked(keys, {}, *at, "hooks", number))

    def _command(self, hook: _Hook) -> str:
        words = [hook.keys.get(self._layout.command_keys[0], "")]
        if isinstance(hook.keys.get("args"), list):
            words += hook.keys["args"]
        return " ".join(map(str, words))


def _unquoted(text: str) -> str:
    return re.sub("[\"']", "", text)
