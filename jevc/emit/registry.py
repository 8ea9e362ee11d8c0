"""Every target. A backend is imported only when a spec asks for it."""

from functools import partial
from importlib import import_module
from typing import NamedTuple, cast

from jevc.emit.target import Backend
from jevc.program.stored import FILE_NAME


class Target(NamedTuple):
    file_name: str
    module: str
    places: tuple[str, ...] = ()  # where its host reads it; without one, it takes no `to`
    enforces: bool = True  # False if it holds the questions, and no rule
    has_caveats: bool = False
    is_policy: bool = False  # its host matches and judges by itself
    is_pointed_at: bool = False  # its host is always told where the file is
    is_permissions: bool = False  # its entries go among Claude Code's permissions
    host: str | None = None  # the module of jevc.hosts whose hook runs it

    @property
    def usual_place(self) -> str | None:
        return next(iter(self.places), None)

    @property
    def shares_place(self) -> bool:
        """Whether its `to` is a file that others write too."""
        return self.is_permissions or self.host is not None

    def backend(self) -> Backend:
        return cast(Backend, import_module(f"jevc.emit.{self.module}"))


_CLAUDE = (".claude/settings.json", ".claude/settings.local.json")
_policy = partial(Target, is_policy=True, has_caveats=True)

TARGETS = {
    "json": Target("request.json", "code.request", enforces=False),
    "python": Target("wiring.py", "code.wiring"),
    "sdk": Target("sdk.ts", "code.sdk", has_caveats=True),
    "ai-sdk": Target("ai-sdk.ts", "code.ai_sdk"),
    "langchain": Target("langchain_wiring.py", "code.langchain"),
    "claude-hook": Target("claude_hook.py", "code.claude_hook", _CLAUDE, host="claude"),
    "bouncer": _policy("bouncer.yaml", "policy.bouncer", (".bouncer.yaml", ".bouncer.yml")),
    "toolgate": _policy("toolgate.yaml", "policy.toolgate", ("toolgate.yaml",), is_pointed_at=True),
    "claude": _policy("claude.json", "policy.claude", _CLAUDE, is_permissions=True),
}

REDUCER = "reducer.py"
RESIDUAL = "residual.md"
# The only names that jevc writes or removes in an output folder.
OWNED_NAMES = (FILE_NAME, REDUCER, RESIDUAL, *(target.file_name for target in TARGETS.values()))
