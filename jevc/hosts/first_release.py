"""What the first release's script does not tell jevc: its host, and its project's root."""

import os

from jevc.hosts.protocol import Payload, dialect_named
from jevc.program.model import Program
from jevc.sources.git import top_level


def dialect_of(payload: Payload) -> str:
    """Cursor and Copilot run Claude Code's entries too."""
    if "tool_use_id" in payload and "prompt_id" in payload:
        return "claude"
    for name in ("cursor", "copilot_as_claude"):
        if payload.keys() & dialect_named(name).MARKS:
            return name
    return "claude"


def possible_roots(program: Program) -> list[str | None]:
    """Its paths start from git's top level, or from the folder that the agent was started in."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR")
    if not started_in or not program.root:
        return [program.root]
    project = os.path.realpath(started_in)
    if _is_under(program.root, project):  # the spec is in a submodule
        return [project]
    if not _is_under(project, program.root) or top_level(project) != program.root:
        return [program.root]
    # A project in a subfolder was compiled from the top if a glob says so. Else both are judged.
    first_name = os.path.relpath(project, program.root).split(os.sep)[0]
    for pattern in program.patterns.values():
        for glob in (*pattern.writes, *pattern.reads, *pattern.cwd):
            if glob.lstrip("!").split("/")[0] == first_name:
                return [program.root]
    return [program.root, project]


def _is_under(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))
