"""What each host keeps in the user's home folder about a project's hooks."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from jevc.hosts.protocol import Payload
from jevc.hosts.switches import parsed_settings
from jevc.hosts.tools import object_at
from jevc.sources import git


class Project(NamedTuple):
    folder: str  # absolute, like `place`
    place: str  # the file of entries
    script: str  # its path, as an entry has it


class Home(NamedTuple):
    variable: str  # moves the folder
    folder: str
    settings: str
    distrust: Callable[["Home", Project], str | None] | None = None  # says what is not trusted
    under_variable: str = ""

    def path(self, name: str = "") -> str:
        moved = os.environ.get(self.variable)
        if moved:
            return os.path.join(moved, self.under_variable, name)
        return os.path.join(os.path.expanduser(self.folder), name)

    def read(self, name: str) -> dict[str, Any]:
        return parsed_settings(name, file_bytes(self.path(name)))


def file_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def codex_hashes(place: str, script: str) -> Iterator[tuple[str, str]]:
    """For each hook that runs the script, its key in Codex's config, and the hash to be trusted."""
    events = object_at(parsed_settings(place, file_bytes(place)), "hooks")
    for event, groups in events.items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for index, group in enumerate(groups):
            for number, hook in enumerate(group.get("hooks", ())):
                if script in hook.get("command", ""):
                    yield f"{place}:{name}:{index}:{number}", _codex_hash(name, group, hook)


def _codex_hash(event: str, group: Payload, hook: Payload) -> str:
    known = {
        key: hook[key] for key in ("type", "command", "timeout", "statusMessage") if key in hook
    }
    identity = {**group, "event_name": event, "hooks": [{"async": False, **known}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _codex(home: Home, project: Project) -> str | None:
    config = home.read(home.settings)
    projects = object_at(config, "projects")
    folders = [*_upwards(project.folder), _in_main_checkout(project.folder, project.folder)]
    levels = [object_at(projects, folder).get("trust_level") for folder in folders]
    if next(filter(None, levels), None) != "trusted":
        return "this project is not trusted"
    states = object_at(object_at(config, "hooks"), "state")
    place = _in_main_checkout(project.place, project.folder)
    hashes = list(codex_hashes(place, project.script))
    if not hashes:
        return f"it reads {place}, which has no entry for this spec"
    for key, current in hashes:
        state = object_at(states, key)
        if state.get("enabled") is False:
            return "one of jevc's hooks is switched off"
        if "trusted_hash" not in state:
            return "one of jevc's hooks is not trusted"
        if state["trusted_hash"] != current:
            return "one of jevc's hooks has changed since it was trusted"
    return None


def _in_main_checkout(path: str, folder: str) -> str:
    """In a linked worktree, Codex goes by the main checkout's trust and entries."""
    top = git.top_level(folder)
    if top is None:
        return path
    found = os.fsdecode(git.run(top, "rev-parse", "--git-common-dir")).rstrip("\n")
    main, name = os.path.split(os.path.normpath(os.path.join(top, found)))
    return main + path.removeprefix(top) if name == ".git" else path


def _copilot(home: Home, project: Project) -> str | None:
    folders = home.read("config.json").get("trustedFolders") or ()
    is_trusted = any(folder in folders for folder in _upwards(project.folder))
    if is_trusted or os.environ.get("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") == "true":
        return None
    return "this folder is not trusted"


def _gemini(home: Home, project: Project) -> str | None:
    setting = object_at(object_at(home.read(home.settings), "security"), "folderTrust")
    if setting.get("enabled") is False or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return None
    levels = {}
    for folder, level in home.read("trustedFolders.json").items():
        levels[os.path.dirname(folder) if level == "TRUST_PARENT" else folder] = level
    nearest = next(
        (levels[folder] for folder in _upwards(project.folder) if folder in levels), None
    )
    return None if nearest in ("TRUST_FOLDER", "TRUST_PARENT") else "this folder is not trusted"


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


HOMES = {
    "claude": Home("CLAUDE_CONFIG_DIR", "~/.claude", "settings.json"),
    "codex": Home("CODEX_HOME", "~/.codex", "config.toml", _codex),
    "copilot": Home("COPILOT_HOME", "~/.copilot", "settings.json", _copilot),
    "gemini": Home("GEMINI_CLI_HOME", "~/.gemini", "settings.json", _gemini, ".gemini"),
    "cursor": Home("CURSOR_CONFIG_DIR", "~/.cursor", "hooks.json"),
}
