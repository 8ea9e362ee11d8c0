"""The project's root, for a script that does not know it: one with no `to`, or an old one."""

import os

from jevc.program.checkpoints import needs_after_call, needs_stop
from jevc.program.model import Program
from jevc.sources.git import top_level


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
    if needs_after_call(program) or needs_stop(program):  # a session has one root
        return [program.root]
    return [program.root, project]


def _is_under(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))
