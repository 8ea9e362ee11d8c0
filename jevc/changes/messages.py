"""The commits and pull requests that one tool call is seen to make."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jevc.matching.actions import Action
from jevc.matching.call import Call
from jevc.matching.patterns import match_action
from jevc.program.change import Commit, PullRequest
from jevc.program.model import Pattern
from jevc.shell.model import is_plain
from jevc.shell.options import Arguments, split_arguments
from jevc.sources.git_history import is_written_by_git

_COMMIT = Pattern("", command=("git commit",), without_flags=("--dry-run",))
_CREATE = Pattern("", command=("gh pr create", "gh pr new"))
_EDIT = Pattern("", command=("gh pr edit",))
_FROM_ELSEWHERE = ("--fixup", "--squash", "-C", "-c", "--reuse-message", "--reedit-message")


def shown_commits(call: Call) -> Iterator[tuple[Commit, Action | None]]:
    supplied = call.fields.get("commit")
    if isinstance(supplied, Mapping):
        yield Commit("", _text(supplied.get("message")), _text(supplied.get("author")), {}), None
    for action, arguments in _commands(_COMMIT, call):
        message = None
        if not arguments.has(*_FROM_ELSEWHERE):
            message = _message(arguments, action)
        author = _joined(arguments.values("--author")[-1:])
        yield Commit("", message, author, {}), action


def shown_pull_requests(call: Call) -> Iterator[tuple[PullRequest, Action | None]]:
    supplied = call.fields.get("pull_request")
    if isinstance(supplied, Mapping):
        labels = supplied.get("labels") if isinstance(supplied.get("labels"), list) else None
        yield PullRequest(_text(supplied.get("title")), _text(supplied.get("body")), labels), None
    for pattern in (_CREATE, _EDIT):
        for action, arguments in _commands(pattern, call):
            title = _joined(arguments.values("--title", "-t")[-1:])
            body = _joined(arguments.values("--body", "-b")[-1:])
            for path in arguments.values("--body-file", "-F"):
                body = _fed(path, action)
            labels = _labels(arguments) if pattern is _CREATE else None  # `edit` shows only some
            yield PullRequest(title, body, labels), action


def _commands(pattern: Pattern, call: Call) -> Iterator[tuple[Action, Arguments]]:
    for action in call.actions:
        if action.command and match_action(pattern, call, action):
            yield action, split_arguments(action.command.words)


def _message(arguments: Arguments, action: Action) -> str | None:
    message = _joined(arguments.values("--message", "-m"), "\n\n")
    for path in arguments.values("--file", "-F"):
        message = _fed(path, action)
    if message is None or is_written_by_git(message):
        return None
    trailers = [
        re.sub(r"\s*[=:]\s*", ": ", text, count=1) for text in arguments.values("--trailer")
    ]
    if not all(map(is_plain, trailers)):
        return None
    return "\n".join([message.strip(), "", *trailers])


def _labels(arguments: Arguments) -> list[str] | None:
    text = ",".join(arguments.values("--label", "-l"))
    if not is_plain(text) or not all(map(is_plain, arguments.positional)):
        return None
    return [label.strip() for label in text.split(",") if label.strip()]


def _fed(path: str, action: Action) -> str | None:
    """The text of a heredoc. A file's is not known until the command runs."""
    return action.command.stdin if action.command and path in ("-", "/dev/stdin") else None


def _joined(words: Sequence[str], separator: str = "") -> str | None:
    """None if there is no word, or the line does not show one of them."""
    return separator.join(words) if words and all(map(is_plain, words)) else None


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None
