"""The pull request under review: from a file of the user's, or from GitHub's event file."""

import json
import os
from typing import Any, NamedTuple

from jevc.errors import JevcError
from jevc.program.change import PullRequest

_KEYS = ("title", "body", "labels")
_HELP = 'write it like {"title": "...", "body": "...", "labels": ["..."]}'
# CI checks out a bare commit, and names the branch that is being merged in one of these.
_BRANCH_VARIABLES = ("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME")


class Review(NamedTuple):
    pull_request: PullRequest | None
    branch: str | None


def read_review(path: str | None) -> Review:
    """With no `path`, GitHub's event file is read, if there is one and it has a pull request."""
    branch = next(filter(None, map(os.environ.get, _BRANCH_VARIABLES)), None)
    file = path or os.environ.get("GITHUB_EVENT_PATH")
    if not file:
        return Review(None, branch)
    data = _read(file)
    if path is None and data.get("pull_request") is None:
        return Review(None, branch)
    data = data.get("pull_request", data)
    return Review(_pull_request(data, file), _branch(data) or branch)


def _read(file: str) -> dict[str, Any]:
    try:
        with open(file, "rb") as opened:
            data = json.load(opened)
    except (ValueError, RecursionError) as error:
        raise JevcError(f"{file} is not JSON in UTF-8 ({error})", help=_HELP) from None
    if not isinstance(data, dict):
        raise JevcError(f"{file} holds no JSON object", help=_HELP)
    return data


def _pull_request(data: Any, file: str) -> PullRequest:
    if not isinstance(data, dict) or data.keys().isdisjoint(_KEYS):
        raise JevcError(f"{file} has no `title`, `body` or `labels`", help=_HELP)
    labels = data.get("labels") or []
    if not isinstance(labels, list):
        raise JevcError(f"`labels` in {file} is not a list", help=_HELP)
    # GitHub gives a label as an object.
    names = [label.get("name") if isinstance(label, dict) else label for label in labels]
    if not all(isinstance(name, str) for name in names):
        raise JevcError(f"a label in {file} has no name", help=_HELP)
    return PullRequest(
        _text(data, "title", file), _text(data, "body", file), tuple(map(str, names))
    )


def _text(data: dict[str, Any], key: str, file: str) -> str:
    text = data.get(key)
    if text is None:  # GitHub's word for an empty body
        return ""
    if not isinstance(text, str):
        raise JevcError(f"`{key}` in {file} is not text", help=_HELP)
    return text.replace("\r\n", "\n")


def _branch(data: dict[str, Any]) -> str | None:
    match data:
        case {"head": {"ref": str(name)}} | {"headRefName": str(name)}:
            return name
    return None
