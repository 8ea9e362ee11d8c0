"""One state that patterns are matched against, with what is worked out about it only once."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jevc.program.model import Program
from jevc.shell.model import COMPUTED, Switch, Words, is_plain, known_start, without_exe

if TYPE_CHECKING:
    from jevc.matching.actions import Action
    from jevc.matching.checkout import Disk

_OF_THE_PROCESS = ("/dev/", "/proc/")  # their links would be the hook's own
_LONGEST_PATH = 4096


class Call:
    def __init__(
        self,
        state: object,
        root: str | None = None,
        checkouts: "Disk | None" = None,
        wrappers: Words = (),
    ) -> None:
        self.state = state
        self.fields: Mapping[str, Any] = state if isinstance(state, Mapping) else {}
        self.root = root
        self.checkouts = checkouts if root else None
        self.wrappers = wrappers
        self._names: dict[tuple[str, bool], list[str]] = {}

    @classmethod
    def of(cls, program: Program, state: object) -> "Call":
        return cls(state, program.root, program.checkouts, program.wrappers)

    @cached_property
    def actions(self) -> "list[Action]":
        """In the order that they run."""
        from jevc.matching.actions import actions_of

        return actions_of(self.fields, self.wrappers)

    def actions_that_may_run(self, commands: Words) -> "list[Action]":
        """By name alone, which spares most patterns a closer look."""
        found = list(self._by_program.get(COMPUTED, ()))
        for command in commands:
            name = "".join(command.split()[:1]).rstrip("/").rpartition("/")[2]
            if not name or not name.isascii():
                return self.actions
            found += self._by_program.get(without_exe(name), ())
        return found

    @cached_property
    def actions_with_effects(self) -> "dict[str, list[Action]]":
        """Those that may read a file, and those that may write one."""
        found: dict[str, list[Action]] = {"reads": [], "writes": []}
        for action in self.actions:
            modes = set(found) if _may_be_anything(action) else set()
            for reading in action.readings:
                modes.update(effect.mode for effect in reading.effects)
            for mode in modes:
                found[mode].append(action)
        return found

    @cached_property
    def _by_program(self) -> "dict[str, list[Action]]":
        found: dict[str, list[Action]] = {}
        for action in self.actions:
            names = {reading.run.name for reading in action.readings if reading.run}
            for name in [COMPUTED] if _may_be_anything(action) else names:
                found.setdefault(name, []).append(action)
        return found

    def absolute(self, path: str) -> str:
        if path[:2] in ("~", "~/"):
            return os.path.expanduser(path)
        return os.path.join(self.root or "", path)

    def names_of(self, path: str, follows_link: bool = True) -> list[str]:
        """The path as the worktree that holds it names it, and where a link in it leads."""
        if (path, follows_link) not in self._names:
            self._names[path, follows_link] = self._look_up(path, follows_link)
        return self._names[path, follows_link]

    def _look_up(self, path: str, follows_link: bool) -> list[str]:
        if not self.checkouts or not self.root or len(path) > _LONGEST_PATH:
            return [path]
        if path.startswith((COMPUTED, *_OF_THE_PROCESS)):
            return [path]
        start, rest = path, ""
        if not is_plain(path):
            start = path[: known_start(path).rfind("/") + 1]
            rest, follows_link = path.removeprefix(start), True
        try:
            names = self.checkouts.names_of(self.absolute(start), self.root, follows_link)
            for top in self._added_worktrees:
                below = os.path.relpath(self.absolute(start), top).replace(os.sep, "/")
                if below.partition("/")[0] != "..":
                    names = [f"./{below}/" if rest else f"./{below}"]
        except ValueError:  # no file can have such a name
            return [path]
        return [name + rest for name in names]

    @cached_property
    def _added_worktrees(self) -> list[str]:
        """The tops of those that the line itself adds, which the disk does not show yet."""
        switches: set[Switch] = set()
        for action in self.actions:
            switches.update(*action.command.histories if action.command else ())
        tops = []
        for switch in switches:
            origin = switch.added_from
            if origin and is_plain(origin + switch.folder) and self._is_ours(origin):
                tops.append(self.absolute(switch.folder))
        return sorted(tops)

    def _is_ours(self, folder: str) -> bool:
        """Whether it lies in a worktree of the root's repository."""
        if not self.checkouts or not self.root:
            return False
        names = self.checkouts.names_of(self.absolute(folder), self.root, follows_link=True)
        return not os.path.isabs(names[-1])


def _may_be_anything(action: "Action") -> bool:
    if action.command is None:
        return not action.is_readable
    return action.command.is_powershell or not all(
        is_plain(run.name) for run in action.command.runs
    )
