"""What a response makes of each statement, and the lock that records it."""

from collections.abc import Mapping, Sequence

from jevc.files.source import Source
from jevc.findings.catalog.lift import BROKEN_RESPONSE
from jevc.findings.model import Finding
from jevc.findings.wording import listed
from jevc.lift.editing import encoded_like
from jevc.lift.request import citing_entries, owed, unseen
from jevc.lift.response import LiftResponse
from jevc.limits import DATA_FILE_BYTES
from jevc.prose.lock import Fate, render_lock
from jevc.prose.lock import edited as lock_edits
from jevc.spec.model import Spec


def lock_bytes(source: Source, spec: Spec, fates: Mapping[str, Fate]) -> bytes:
    original = source.read(spec.lock_path, DATA_FILE_BYTES) or b""
    text = render_lock(spec.lock_path, spec.prose, spec.lock, fates, spec.resolution.changes)
    return encoded_like(original, text)


def fates_after(
    before: Spec, spec: Spec, response: LiftResponse, errors: list[Finding]
) -> dict[str, Fate]:
    shape, sent, named = response.shape, response.entry_ids, response.statements
    citing = citing_entries(spec)
    prose = [*_unmarked(before), *(_let_go(before, shape.remove) - citing.keys()), *shape.prose]
    fates: dict[str, Fate] = dict.fromkeys(prose, ("prose", None))
    fates |= dict.fromkeys(shape.replaced, ("replaced", None))
    fates |= {id: ("dropped", reason) for id, reason in shape.dropped.items()}
    for id, entries in citing.items():
        unsent = set(entries) - sent
        # A changed statement is blessed only when every entry that cites it was looked at again.
        if not unsent or (sent.intersection(entries) and id not in spec.resolution.changed):
            fates[id] = ("enforced", None)
        elif fates.pop(id, None) and id in named:
            at = response.document.locate_key(*named[id])
            message = f"the statement `{id}` is still cited by {listed(sorted(unsent))}"
            help = "send that entry again to confirm it, or list it under `remove`"
            errors.append(BROKEN_RESPONSE.at(at, message, help))
    return fates


def _unmarked(spec: Spec) -> list[str]:
    marked = {statement.id for statement in owed(spec)}
    return [statement.id for statement in unseen(spec) if statement.id not in marked]


def _let_go(spec: Spec, removed: Sequence[str]) -> set[str]:
    """Only `remove` lets a statement go. An entry replaced under its id leaves `rule-removed`."""
    return {id for id, entries in citing_entries(spec).items() if set(entries) <= set(removed)}


def released_texts(before: Spec, fates: Mapping[str, Fate]) -> tuple[str, ...]:
    ids = {id for id, (status, _) in fates.items() if status != "enforced"}
    ids |= {old.id for old, new in lock_edits(before.prose, before.lock) if new.id in ids}
    enforced = [entry for entry in before.lock.entries if entry.status == "enforced"]
    return tuple(entry.text for entry in enforced if entry.id in ids)
