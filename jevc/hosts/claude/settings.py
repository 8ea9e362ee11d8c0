"""jevc's entries in a settings file of Claude Code, which the user edits too."""

import copy
import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from jevc.files.document import Key
from jevc.files.parsing import parse_json
from jevc.files.source import relative
from jevc.findings.catalog.targets import BROKEN_EMIT
from jevc.findings.model import InvalidInput

SETTINGS = ".claude/settings.json"
HOOK_TIMEOUT = 30  # seconds; the script gives up, and asks, before this
_EVERY_TOOL = ("*", "", None)
# The one part of the line that is the user's to choose: `uv run python`, `.venv/bin/python`.
_INTERPRETER = re.compile(r"""(?:(?:uv|poetry|pdm|pipenv|hatch) run(?: [^\s;&|#]+)* )?"""
                          r"""[^\s;&|#]*python[\d.]*"?(?= )""")  # fmt: skip
_OUR_HOOK = re.compile(r'"\$CLAUDE_PROJECT_DIR"/(.*claude_hook\.py.?) \|\| exit 2$')
_STRING_OR_KEY = re.compile(r'("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4})*")(\s*:)?')

Entries = Mapping[str, Sequence[str]]  # permission rules, by the name of their list
Container = TypeVar("Container", dict[str, Any], list[Any])


def project_folder(settings_path: str) -> str:
    """The folder that Claude Code is started in, for it to read this file."""
    parent, name = posixpath.split(posixpath.dirname(settings_path))
    return parent if name == ".claude" else ""


def hook_command(script: str, interpreter: str = "python3") -> str:
    # Only status 2 blocks, so without `exit 2` a missing interpreter would let every call pass.
    return f'{interpreter} "$CLAUDE_PROJECT_DIR"/{shlex.quote(script)} || exit 2'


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


class Settings:
    def __init__(self, text: str, path: str) -> None:
        self._text = text
        self._document = parse_json(text if text.strip() else "{}", path)
        self._data = copy.deepcopy(self._document.data)
        self._checked(self._data, {})

    @property
    def text(self) -> str:
        """The file as it was, to the byte, unless an entry has changed."""
        if self._data == self._document.data:
            return self._text
        indent = re.search(r"^[ \t]+", self._text, re.MULTILINE)
        return json.dumps(self._data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"

    def set_permissions(self, old: Entries, new: Entries) -> None:
        """An entry that the user has too is there twice, so that one stays when ours goes."""
        # With no record of what is ours, a whole set that is already there is taken for it.
        if not old and all(self._has_all(name, entries) for name, entries in new.items()):
            return
        for name in dict.fromkeys((*new, *old)):
            wanted, ours = new.get(name, ()), old.get(name, ())
            last_first = self._list("permissions", name)[::-1]
            for entry in ours:
                if entry not in wanted and entry in last_first:
                    last_first.remove(entry)
            added = [entry for entry in wanted if entry not in ours or entry not in last_first]
            self._put("permissions", name, last_first[::-1] + added)

    def hook_scripts(self) -> list[str]:
        """The path from the root of each script that jevc has registered."""
        folder = project_folder(self._document.path)
        scripts = []
        for _, hook in self._hooks():
            if found := _OUR_HOOK.search(hook["command"]):
                scripts.append(posixpath.normpath(posixpath.join(folder, _unquoted(found[1]))))
        return scripts

    def register_hook(self, script: str) -> None:
        """`script` is its path from the root."""
        if self._data.get("disableAllHooks") is True:
            at = self._document.locate("disableAllHooks")
            message = "`disableAllHooks` is set, so jevc's hook would never run"
            raise InvalidInput(
                BROKEN_EMIT.at(at, message, "remove it, or remove `to` from the spec")
            )
        ours = self._our_hooks(script)
        chosen = _INTERPRETER.match(ours[0][1]["command"]) if ours else None
        command = hook_command(self._from_project(script), chosen[0] if chosen else "python3")
        hook = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT}
        if len(ours) == 1 and ours[0][0].get("matcher") in _EVERY_TOOL:
            ours[0][1].clear()
            ours[0][1].update(hook)
            return
        self.remove_hook(script)
        groups = self._list("hooks", "PreToolUse")
        self._put("hooks", "PreToolUse", [*groups, {"matcher": "*", "hooks": [hook]}])

    def remove_hook(self, script: str) -> None:
        for group, hook in self._our_hooks(script):
            group["hooks"].remove(hook)
            if not group["hooks"]:
                groups = self._list("hooks", "PreToolUse")
                self._put("hooks", "PreToolUse", [other for other in groups if other is not group])

    def _our_hooks(self, script: str) -> list[tuple[dict[str, Any], dict[str, Any]]]:
        """Each hook that runs the script, however it quotes the path, with its group."""
        path = re.escape(_unquoted(self._from_project(script)))
        runs_it = re.compile(rf"(?:CLAUDE_PROJECT_DIR\}}?/|(?:^|\s)(?:\./)?){path}(?:\s|$)")
        return [pair for pair in self._hooks() if runs_it.search(_unquoted(pair[1]["command"]))]

    def _hooks(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        for index, group in enumerate(self._list("hooks", "PreToolUse")):
            keys = ("hooks", "PreToolUse", index)
            hooks = self._checked(group, {}, *keys).get("hooks", [])
            for number, hook in enumerate(self._checked(hooks, [], *keys, "hooks")):
                if isinstance(self._checked(hook, {}, *keys, "hooks", number).get("command"), str):
                    yield group, hook

    def _has_all(self, name: str, entries: Sequence[str]) -> bool:
        return all(entry in self._list("permissions", name) for entry in entries)

    def _from_project(self, path: str) -> str:
        return relative(path, project_folder(self._document.path))

    def _list(self, section: str, name: str) -> list[Any]:
        holder = self._checked(self._data.get(section, {}), {}, section)
        return self._checked(holder.get(name, []), [], section, name)

    def _put(self, section: str, name: str, items: list[Any]) -> None:
        if items:
            self._data.setdefault(section, {})[name] = items
        elif self._list(section, name):
            del self._data[section][name]
            if not self._data[section]:
                del self._data[section]

    def _checked(self, value: Any, like: Container, *keys: Key) -> Container:
        if isinstance(value, type(like)):
            return value
        wanted = "an object" if isinstance(like, dict) else "a list"
        message = f"Claude Code needs {wanted} here, and jevc cannot add its entries without one"
        raise InvalidInput(BROKEN_EMIT.at(self._document.locate(*keys), message, "correct it"))


def _unquoted(text: str) -> str:
    return re.sub("[\"']", "", text)
