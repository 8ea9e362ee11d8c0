"""Every target. A backend is imported only when a spec asks for it."""

import os
import posixpath
from functools import partial
from importlib import import_module
from typing import NamedTuple, cast

from jevc.emit.target import Backend
from jevc.files.naming import REDUCER
from jevc.program.stored import FILE_NAME


class Target(NamedTuple):
    file_name: str
    module: str
    places: tuple[str, ...] = ()  # where its host reads it; without one, it takes no `to`
    enforces: bool = True  # False if it holds the questions, and no rule
    has_caveats: bool = False
    is_policy: bool = False  # its host matches and judges by itself
    is_pointed_at: bool = False  # its host is always told where the file is
    reads_whole_folder: bool = False  # its host reads every file beside the usual one
    is_permissions: bool = False  # its entries go among Claude Code's permissions
    host: str | None = None  # the module of jevc.hosts whose hook runs it

    @property
    def usual_place(self) -> str | None:
        return next(iter(self.places), None)

    @property
    def shares_place(self) -> bool:
        """Whether its `to` is a file that others write too."""
        return self.is_permissions or self.host is not None

    def is_read_at(self, place: str) -> bool:
        if self.reads_whole_folder:
            return posixpath.dirname(place) == posixpath.dirname(self.places[0])
        return self.is_pointed_at or place in self.places

    def backend(self) -> Backend:
        return cast(Backend, import_module(f"jevc.emit.{self.module}"))


def _hook(host: str, *places: str, reads_whole_folder: bool = False) -> Target:
    target = Target(f"{host}_hook.py", "hook.script", places, host=host)
    return target._replace(reads_whole_folder=reads_whole_folder)


_CLAUDE = (".claude/settings.json", ".claude/settings.local.json")
_policy = partial(Target, is_policy=True, has_caveats=True)

TARGETS = {
    "json": Target("request.json", "code.request", enforces=False),
    "python": Target("wiring.py", "code.wiring"),
    "sdk": Target("sdk.ts", "code.sdk", has_caveats=True),
    "ai-sdk": Target("ai-sdk.ts", "code.ai_sdk"),
    "langchain": Target("langchain_wiring.py", "code.langchain"),
    "claude-hook": _hook("claude", *_CLAUDE),
    "codex-hook": _hook("codex", ".codex/hooks.json"),
    "copilot-hook": _hook("copilot", ".github/hooks/jevc.json", reads_whole_folder=True),
    "gemini-hook": _hook("gemini", ".gemini/settings.json"),
    "cursor-hook": _hook("cursor", ".cursor/hooks.json"),
    "bouncer": _policy("bouncer.yaml", "policy.bouncer", (".bouncer.yaml", ".bouncer.yml")),
    "toolgate": _policy("toolgate.yaml", "policy.toolgate", ("toolgate.yaml",), is_pointed_at=True),
    "claude": _policy("claude.json", "policy.claude", _CLAUDE, is_permissions=True),
}

RESIDUAL = "residual.md"
# The only names that jevc writes or removes in an output folder.
OWNED_NAMES = (FILE_NAME, REDUCER, RESIDUAL, *(target.file_name for target in TARGETS.values()))


class HookTarget(NamedTuple):
    target: str
    place: str  # from the root
    title: str
    lift_command: str  # for `--with`
    first_step: str  # what each user must do once; it may be empty
    signs: tuple[str, ...]


def hook_targets() -> list[HookTarget]:
    from jevc.hosts.protocol import host_named

    found = []
    for name, target in TARGETS.items():
        if target.host:
            host = host_named(target.host)
            facts = (host.TITLE, host.LIFT_COMMAND, host.FIRST_STEP, host.SIGNS)
            found.append(HookTarget(name, target.places[0], *facts))
    return found


def hook_targets_in_use(root: str) -> list[HookTarget]:
    """Those whose hosts have left files in the repository."""
    in_use = []
    for target in hook_targets():
        if any(os.path.lexists(os.path.join(root, sign)) for sign in target.signs):
            in_use.append(target)
    return in_use
