"""jevc's entries among Claude Code's permissions."""

import json
import re
from collections.abc import Mapping, Sequence

from jevc.hosts.settings import Settings

Entries = Mapping[str, Sequence[str]]  # permission rules, by the name of their list

_STRING_OR_KEY = re.compile(r'("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})*")(\s*:)?')


def recorded_entries(policy: str) -> Entries:
    """The rules in an earlier claude.json. It may be in a merge conflict, so it is not parsed."""
    entries: dict[str, list[str]] = {}
    current: list[str] = []
    for quoted, colon in _STRING_OR_KEY.findall(policy):
        text = json.loads(quoted, strict=False)
        if colon:
            current = entries.setdefault(text, []) if text in ("deny", "ask") else []
        else:
            current.append(text)
    return entries


def union(old: Entries, new: Entries) -> Entries:
    return {
        name: list(dict.fromkeys((*old.get(name, ()), *new.get(name, ()))))
        for name in {**old, **new}
    }


def set_permissions(settings: Settings, old: Entries, new: Entries) -> None:
    """An entry that the user has too is there twice, so that one stays when ours goes."""
    # With no record of what is ours, a whole set that is already there is taken for it.
    if not old and all(_has_all(settings, name, entries) for name, entries in new.items()):
        return
    for name in dict.fromkeys((*new, *old)):
        wanted, ours = new.get(name, ()), old.get(name, ())
        last_first = settings.items("permissions", name)[::-1]
        for entry in ours:
            if entry not in wanted and entry in last_first:
                last_first.remove(entry)
        added = [entry for entry in wanted if entry not in ours or entry not in last_first]
        settings.put("permissions", name, last_first[::-1] + added)


def _has_all(settings: Settings, name: str, entries: Sequence[str]) -> bool:
    return all(entry in settings.items("permissions", name) for entry in entries)
