"""What one tool call shows of a change."""

from collections.abc import Mapping
from typing import Any

from jevc.files import globs
from jevc.program.change import Commit, FileChange, PullRequest, Texts, Unreadable


def supplied_files(state: Mapping[str, Any]) -> list[FileChange]:
    if state["tool"] not in ("Edit", "Write") or not state.get("path"):
        return []
    route = globs.route(state["path"])
    if route.anchor:
        return []

    def texts() -> Texts:
        if state.get("content") is None:
            raise Unreadable("the call does not show the text")
        return Texts("", state["content"])

    return [FileChange("/".join(route.names), None, texts)]


def supplied_commits(state: Mapping[str, Any]) -> list[Commit]:
    return []


def supplied_pull_requests(state: Mapping[str, Any]) -> list[PullRequest]:
    return []
