"""Every target. A backend is imported only when a spec asks for it."""

from importlib import import_module
from typing import NamedTuple, cast

from jevc.emit.target import Backend
from jevc.program.stored import FILE_NAME


class Target(NamedTuple):
    file_name: str
    module: str
    usual_place: str | None = None  # where its host reads it; without one, it takes no `to`

    @property
    def is_policy(self) -> bool:
        return self.module.startswith("policy.")

    def backend(self) -> Backend:
        return cast(Backend, import_module(f"jevc.emit.{self.module}"))


TARGETS = {
    "json": Target("request.json", "code.request"),
    "python": Target("wiring.py", "code.wiring"),
    "sdk": Target("sdk.ts", "code.sdk"),
    "ai-sdk": Target("ai-sdk.ts", "code.ai_sdk"),
    "langchain": Target("langchain_wiring.py", "code.langchain"),
    "claude-hook": Target("claude_hook.py", "code.claude_hook", ".claude/settings.json"),
    "bouncer": Target("bouncer.yaml", "policy.bouncer", ".bouncer.yaml"),
    "toolgate": Target("toolgate.yaml", "policy.toolgate", "toolgate.yaml"),
    "claude": Target("claude.json", "policy.claude", ".claude/settings.json"),
}

REDUCER = "reducer.py"
RESIDUAL = "residual.md"
# The only names that jevc writes or removes in an output folder.
OWNED_NAMES = (FILE_NAME, REDUCER, RESIDUAL, *(target.file_name for target in TARGETS.values()))
