"""Which statements still need a decision from a person or their agent."""

from typing import Literal

from jevc.findings.catalog.prose import RULE_REMOVED, UNLOCKED_SOURCE, UNREVIEWED_RULE
from jevc.findings.model import Finding
from jevc.findings.wording import listed
from jevc.prose.lock import Lock, Reviewed, difference, edited
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Resolution
from jevc.prose.rule_cues import reads_as_rule
from jevc.prose.statements import Statement

Mode = Literal["rules", "all", "none"]


def unreviewed(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> list[Statement]:
    """What `lift` must settle, in order and once for each id.

    In every mode that includes a cited statement that the lock does not hold as enforced, a
    changed one, and an enforced one that nothing cites.
    """
    cited = {statement.id: statement for statement in resolution.cited.values()}
    replacements = {new.id for _, new in edited(prose, lock)} | resolution.changed

    def is_open(statement: Statement) -> bool:
        status = lock.status(statement.id)
        if statement.id in cited:
            return status != "enforced"
        if status is not None:
            return status == "enforced" and statement.id not in resolution.disputed
        if statement.id in replacements or mode == "all":
            return True
        return mode == "rules" and reads_as_rule(statement)

    found: dict[str, Statement] = {}
    for statement in filter(is_open, prose.statements):
        found.setdefault(statement.id, cited.get(statement.id, statement))
    return list(found.values())


def review(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> list[Finding]:
    entries: dict[str, dict[str, None]] = {}
    for quote, statement in resolution.cited.items():
        entries.setdefault(statement.id, {})[quote.entry] = None
    former = {new.id: old for old, new in edited(prose, lock) if old.id not in resolution.changed}
    findings = []
    for statement in unreviewed(prose, lock, resolution, mode):
        if statement.id in resolution.changed:
            continue
        if statement.id in entries:
            findings.append(_unlocked(statement, list(entries[statement.id]), mode))
        elif statement.id in resolution.disputed:
            continue
        elif statement.id in former or statement.id in lock.by_id:
            findings.append(_removed(statement, former.get(statement.id)))
        else:
            findings.append(_unreviewed(statement))
    return findings


def _unlocked(statement: Statement, entries: list[str], mode: Mode) -> Finding:
    message = f"this statement is cited by {listed(entries)}, but not locked as enforced"
    help = f"run `jevc lift`; if the spec is right, `jevc lift --accept {statement.id}`"
    if mode == "none":
        return UNLOCKED_SOURCE.at(statement.location, message, help, entries[0])
    return UNREVIEWED_RULE.at(statement.location, message, help)


def _removed(statement: Statement, old: Reviewed | None) -> Finding:
    message = "this statement was enforced, and nothing cites it any more"
    if old:
        message += f"; it has also changed\n{difference(old, statement)}"
    help = (
        "restore its entry or run `jevc lift`; "
        f"to leave it as prose, `jevc lift --accept {statement.id}`"
    )
    return RULE_REMOVED.at(statement.location, message, help)


def _unreviewed(statement: Statement) -> Finding:
    what = "reads as a rule" if reads_as_rule(statement) else "is new or changed"
    help = f"run `jevc lift`; to leave it as prose, `jevc lift --accept {statement.id}`"
    return UNREVIEWED_RULE.at(
        statement.location, f"this statement {what} and has not been reviewed", help
    )
