"""Telling the user how a reviewed statement has changed."""

from collections.abc import Sequence

from jevc.findings.catalog.prose import SOURCE_CHANGED
from jevc.findings.model import Finding, Location
from jevc.findings.wording import listed
from jevc.prose.lock import Reviewed
from jevc.prose.statements import Statement, clipped


def source_changed(
    old: Reviewed, new: Statement | None, entries: Sequence[str], lost: Sequence[Location]
) -> Finding:
    """`lost` has the quotes that no longer occur, which accepting alone would not repair."""
    names = listed(dict.fromkeys(entries))
    if new is None:
        message = f"the statement cited by {names} is gone from `{old.file}`\n- {old.text}"
        help = "restore the statement, remove what cites it, or run `jevc lift`"
        return SOURCE_CHANGED.at(lost[0], message, help)
    if lost:
        help = f"run `jevc lift`, or update the `source` at {lost[0]}"
    else:
        help = f"run `jevc lift`; if the spec is still right, `jevc lift --accept {new.id}`"
    message = f"the statement cited by {names} has changed\n{difference(old, new)}"
    return SOURCE_CHANGED.at(new.location, message, help)


def difference(old: Reviewed, new: Statement) -> str:
    """The old and the new text, each after its headings and lead-ins if those differ."""
    before, after = (*old.headings, *old.leads), tuple(map(clipped, (*new.headings, *new.leads)))
    if before == after and old.id == new.id:
        before, after = (old.file,), (new.location.file,)
    if before == after:
        return f"- {old.text}\n+ {new.text}"
    return f"- {' > '.join((*before, old.text))}\n+ {' > '.join((*after, new.text))}"
