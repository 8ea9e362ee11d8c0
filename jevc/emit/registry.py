"""Every target. A backend is imported only when a spec asks for it."""

from importlib import import_module
from typing import NamedTuple, cast

from jevc.emit.target import Backend
from jevc.program.stored import FILE_NAME


class Target(NamedTuple):
    file_name: str
    module: str
    places: tuple[str, ...] = ()  # where its host reads it; without one, it takes no `to`

    @property
    def usual_place(self) -> str | None:
        return next(iter(self.places), None)

    @property
    def is_policy(self) -> bool:
        return self.module.startswith("policy.")

    def backend(self) -> Backend:
        return cast(Backend, import_module(f"jevc.emit.{self.module}"))


_CLAUDE = (".claude/settings.json", ".claude/settings.local.json")

TARGETS = {
    "json": Target("request.json", "code.request"),
    "python": Target("wiring.py", "code.wiring"),
    "sdk": Target("sdk.ts", "code.sdk"),
    "ai-sdk": Target("ai-sdk.ts", "code.ai_sdk"),
    "langchain": Target("langchain_wiring.py", "code.langchain"),
    "claude-hook": Target("claude_hook.py", "code.claude_hook", _CLAUDE),
    "bouncer": Target("bouncer.yaml", "policy.bouncer", (".bouncer.yaml", ".bouncer.yml")),
    "toolgate": Target("toolgate.yaml", "policy.toolgate", ("toolgate.yaml",)),
    "claude": Target("claude.json", "policy.claude", _CLAUDE),
}

SHARING_SETTINGS = ("claude", "claude-hook")  # their `to` is a file that others write too

REDUCER = "reducer.py"
RESIDUAL = "residual.md"
# The only names that jevc writes or removes in an output folder.
OWNED_NAMES = (FILE_NAME, REDUCER, RESIDUAL, *(target.file_name for target in TARGETS.values()))
