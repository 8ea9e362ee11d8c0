"""A rule that holds, as a finding that reads like a linter's."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jevc.changes.judging import Firing
from jevc.enforce.messages import PLACEHOLDER, TRAILER, Approval
from jevc.enforce.programs import Compiled
from jevc.enforce.work import Work
from jevc.files.source import Source
from jevc.findings.model import Finding, Location, Severity
from jevc.findings.wording import counted, nearest
from jevc.sources.git_changes import TOO_LARGE

ASK = "ask"  # the one verdict that an approval lifts

_SUBJECTS = {
    "branch": "the branch's name",
    "commit.message": "the commit's message",
    "commit.author": "the commit's author",
    "pull_request.title": "the pull request's title",
    "pull_request.body": "the pull request's body",
    "pull_request.labels": "the pull request's list of labels",
}


class Breach(NamedTuple):
    finding: Finding
    verdict: str
    excerpt: str = ""  # the offending line
    is_waiting: bool = False  # for the commit's message, which may approve it


class Standing(NamedTuple):
    """Whether a finding fails, once approvals are counted."""

    severity: Severity
    details: Sequence[str] = ()
    help: str = ""
    is_waiting: bool = False


def breach_of(firing: Firing, compiled: Compiled, work: Work, disk: Source) -> Breach:
    rule, standing = firing.rule, _standing(firing, work)
    lines = [_headline(firing), *_details(firing, compiled), *standing.details]
    help = ", ".join(filter(None, [_what_to_do(firing), standing.help]))
    if firing.path is None:
        location, excerpt = _in_spec(disk, compiled.spec, rule.id), ""
    else:
        location = Location(firing.path, firing.line or 1, firing.column, firing.width)
        excerpt = firing.text
    finding = Finding(rule.id, standing.severity, "\n".join(lines), location, help)
    return Breach(finding, firing.verdict, excerpt, standing.is_waiting)


def _standing(firing: Firing, work: Work) -> Standing:
    if firing.rule.advisory:
        return Standing("warning", ["This rule is advisory, and fails nothing."])
    if firing.verdict != ASK:
        return Standing("error")
    if firing.cause == TOO_LARGE and work.approvals is None:
        # It does not wait: where no hook reads the message, the file would go in unread.
        return Standing("error", help="or leave it out of the rule's globs")
    paths = [firing.path] if firing.path else []
    return standing_of_ask(firing.rule.id, paths, firing.commit or None, work)


def standing_of_ask(rule: str, paths: Sequence[str], commit: str | None, work: Work) -> Standing:
    line = f"`{TRAILER}: {rule}: {PLACEHOLDER}`"
    if work.checkpoint == "commit":
        help = f"or add the line {line} to the commit's message"
    else:
        help = f"or add the line {line} to that commit's message, or to the pull request's body"
    if work.approvals is None:
        return Standing("warning", help=help, is_waiting=True)
    for approval in work.approvals:
        if approval.rule == rule and approval.reason and approval.covers(paths, commit):
            return Standing("warning", [_approved(approval)])
    return Standing("error", list(_near_misses(rule, work.approvals)), help)


def _near_misses(rule: str, approvals: Sequence[Approval]) -> Iterator[str]:
    """Why a line that was meant to approve this does not."""
    for approval in approvals:
        if approval.rule != rule:
            if nearest(approval.rule, [rule], cutoff=0.85):
                yield f"an approval names `{approval.rule}`, and this rule is `{rule}`"
        elif not approval.reason:
            yield "its approval gives no reason"
        elif approval.commit:
            yield f"the approval in commit {approval.commit[:7]} covers only that commit"


def _approved(approval: Approval) -> str:
    where = f" in commit {approval.commit[:7]}" if approval.commit else ""
    return f"approved{where}: {TRAILER}: {approval.rule}: {approval.reason}"


def _headline(firing: Firing) -> str:
    subject = _subject(firing)
    if not firing.is_certain:
        return f"cannot tell whether {subject} breaks the rule: {firing.cause}"
    if firing.verdict == ASK and not firing.rule.advisory:
        return f"{subject} needs an approval"
    return f"{subject} breaks the rule"


def _subject(firing: Firing) -> str:
    if firing.path is None:
        return _SUBJECTS.get(firing.field or "", "the change")
    if firing.line is None:
        return "the change to this file"
    return "removing this line" if firing.is_removed else "this line"


def _details(firing: Firing, compiled: Compiled) -> Iterator[str]:
    if firing.field:
        yield f"found: {firing.text or '(nothing)'}"
    if firing.others:
        yield f"and {counted(firing.others, 'more place')} in this file"
    if firing.commit:
        yield f"in commit {firing.commit[:7]}"
    for source in firing.rule.sources:
        yield f"{_prompt(compiled, source.file)}: {source.quote}"


def _what_to_do(firing: Firing) -> str:
    if firing.cause == TOO_LARGE:
        return "mark it `linguist-generated` in .gitattributes, in an earlier commit"
    if firing.rule.reason:
        return " ".join(firing.rule.reason.split()).removesuffix(".")
    return "follow the rule"


def _prompt(compiled: Compiled, file: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(compiled.spec), file))


def _in_spec(disk: Source, spec: str, id: str) -> Location:
    """Where the rule is written, for a finding that has no file of its own."""
    text = (disk.read(spec) or b"").decode(errors="replace")
    key = re.search(rf"^( +){re.escape(id)}:", text, re.MULTILINE)
    if key is None:
        return Location(spec)
    return Location(spec, text.count("\n", 0, key.start()) + 1, len(key[1]) + 1, len(id))
