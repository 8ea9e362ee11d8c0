"""Which statements still need a decision from a person or their agent."""

from typing import Literal

from jevc.findings.catalog.prose import RULE_REMOVED, UNLOCKED_SOURCE, UNREVIEWED_RULE
from jevc.findings.model import Finding
from jevc.findings.wording import listed
from jevc.prose.lock import Lock, Reviewed, changed_headings, difference, edited
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Resolution
from jevc.prose.statements import Statement, clipped

Mode = Literal["rules", "all", "none"]


def unreviewed(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> list[Statement]:
    """What `lift` must settle, in order and once for each id.

    In every mode that includes a cited statement that the lock does not hold as enforced, a
    changed one, and an enforced one that nothing cites.
    """
    return list(_open(prose, lock, resolution, mode))


def review(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> list[Finding]:
    entries: dict[str, dict[str, None]] = {}
    for quote, statement in resolution.cited.items():
        entries.setdefault(statement.id, {})[quote.entry] = None
    former = {new.id: old for old, new in edited(prose, lock) if old.id not in resolution.changed}
    findings = []
    for statement, reason in _open(prose, lock, resolution, mode).items():
        if statement.id in resolution.changed:
            continue
        if statement.id in entries and lock.status(statement.id) != "enforced":
            findings.append(_unlocked(statement, list(entries[statement.id]), mode))
        elif statement.id in resolution.disputed:
            continue
        elif statement.id in former or not reason:
            findings.append(_removed(statement, former.get(statement.id)))
        else:
            findings.append(_unreviewed(statement, reason))
    return findings


def _open(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> dict[Statement, str]:
    """Each with what there is to say of its wording: nothing, if a quote or the lock is at odds."""
    cited = {statement.id: statement for statement in resolution.cited.values()}
    replacements = {new.id for _, new in edited(prose, lock)} | resolution.changed
    reasons = _reasons(prose, lock, resolution, mode)

    def is_at_odds(id: str) -> bool:
        status = lock.status(id)
        if id in cited:
            return status != "enforced"
        if status is None:
            return id in replacements
        return status == "enforced" and id not in resolution.disputed

    found: dict[str, tuple[Statement, str]] = {}
    for statement in prose.statements:
        id = statement.id
        if is_at_odds(id):
            found.setdefault(id, (cited.get(id, statement), reasons.get(statement, "")))
        elif statement in reasons:
            found.setdefault(id, (statement, reasons[statement]))
    return dict(found.values())


def _reasons(prose: Prose, lock: Lock, resolution: Resolution, mode: Mode) -> dict[Statement, str]:
    if mode == "none":
        return {}
    reasons = {}
    unlocked = [statement for statement in prose.statements if statement.id not in lock.by_id]
    if unlocked:
        from jevc.prose.screening import Screen  # loads the cues

        screen = Screen(prose, lock, resolution)
        otherwise = "is new or changed" if mode == "all" else None
        for statement in unlocked:
            if reason := screen.reason(statement) or otherwise:
                reasons[statement] = reason
    for heading, rule in changed_headings(prose, lock).items():
        reasons[heading] = f'is a new heading over the enforced "{clipped(rule.text, 60)}"'
    return reasons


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


def _unreviewed(statement: Statement, reason: str) -> Finding:
    help = f"run `jevc lift`; to leave it as prose, `jevc lift --accept {statement.id}`"
    return UNREVIEWED_RULE.at(
        statement.location, f"this statement {reason} and has not been reviewed", help
    )
