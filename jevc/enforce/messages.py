"""Commit messages: which part is the author's, and the approvals in it."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from jevc.sources.git_history import Repository, decoded

TRAILER = "Jevc-Approved"
PLACEHOLDER = "REASON"  # as the help shows it

_APPROVAL = re.compile(rf"^[ \t]*{TRAILER}:[ \t]*(\S.*?)(?::[ \t]+(.*?)|:)?[ \t\r]*$", re.I | re.M)
_SCISSORS = "------------------------ >8 ------------------------"
_AUTOMATIC_COMMENT_MARKS = "#;@!$%^&|:"
_SETTINGS = r"^(core\.comment(char|string)|commit\.cleanup|i18n\.commitencoding)$"


class Approval(NamedTuple):
    rule: str
    reason: str  # with none, it approves nothing
    commit: str | None = None  # with `paths`, what it covers; None for the whole change
    paths: Collection[str] = ()

    def covers(self, paths: Collection[str], commit: str | None) -> bool:
        """Whether it applies to a finding about one of these files, or about this commit."""
        if self.commit is None:
            return True
        if commit is not None:
            return commit == self.commit
        return not paths or any(path in self.paths for path in paths)


def approvals_in(
    text: str, commit: str | None = None, paths: Collection[str] = ()
) -> Iterator[Approval]:
    for rule, reason in _APPROVAL.findall(text):
        if reason.strip("`") == PLACEHOLDER:
            reason = ""
        yield Approval(rule.strip("`"), reason, commit, paths)


def read_message(repository: Repository, path: str) -> str:
    """The message that git will store, given the file that it hands to a commit-msg hook."""
    settings = _settings(repository)
    with open(path, "rb") as file:
        text = decoded(file.read(), settings.get("i18n.commitencoding", "utf-8"))
    was_edited = os.environ.get("GIT_EDITOR") != ":"  # how git tells a hook that no editor ran
    mark = _comment_mark(settings, text)
    lines = text.split("\n")
    if was_edited and f"{mark} {_SCISSORS}" in lines:
        del lines[lines.index(f"{mark} {_SCISSORS}") :]
    cleanup = settings.get("commit.cleanup", "default")
    if cleanup == "strip" or (was_edited and cleanup == "default"):
        lines = [line for line in lines if not line.startswith(mark)]
    return tidied("\n".join(lines))


def tidied(message: str) -> str:
    """Without the white space that git removes, so that a message reads alike once stored."""
    lines = "\n".join(line.rstrip(" \t\r") for line in message.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip("\n")


def _settings(repository: Repository) -> dict[str, str]:
    settings = {}
    for setting in (repository.ask("config", "-z", "--get-regexp", _SETTINGS) or "").split("\0"):
        key, _, value = setting.partition("\n")
        settings[key.replace("commentstring", "commentchar")] = value
    return settings


def _comment_mark(settings: dict[str, str], text: str) -> str:
    mark = settings.get("core.commentchar") or "#"
    if mark != "auto":
        return mark
    # git chose a mark that starts no line of the message, and put its own comments last.
    comments = text.partition(f" {_SCISSORS}\n")[0]
    last = comments.rstrip("\n").rpartition("\n")[2][:1]
    return last if last and last in _AUTOMATIC_COMMENT_MARKS else "#"
