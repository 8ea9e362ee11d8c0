"""Tying each `source` quote to one statement, and noticing when that statement has changed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from jevc.findings.catalog.files import MISSING_INPUT
from jevc.findings.catalog.prose import SOURCE_AMBIGUOUS, SOURCE_NOT_FOUND, SOURCE_TOO_SHORT
from jevc.findings.model import Finding, Location
from jevc.findings.wording import counted, listed, nearest
from jevc.prose.changes import source_changed
from jevc.prose.lock import Lock, Reviewed, missing_imports
from jevc.prose.prompts import Prose
from jevc.prose.search import Index
from jevc.prose.statements import Statement, clipped, normalise, row_text, without_markers

SHORTEST_QUOTE = 12

T = TypeVar("T", Statement, Reviewed)


class Quote(NamedTuple):
    entry: str
    text: str
    file: str | None  # relative to the root
    under: str | None
    location: Location


@dataclass(frozen=True)
class Resolution:
    # Every quote that occurs in exactly one statement, even a changed one.
    cited: dict[Quote, Statement] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    # What `source-changed` reports: a reviewed statement and what became of it, with its quotes.
    changes: Mapping[tuple[Reviewed, Statement | None], list[Quote]] = field(default_factory=dict)
    disputed: frozenset[str] = frozenset()  # ids that an ambiguous or short quote may mean

    @cached_property
    def changed(self) -> frozenset[str]:
        """The ids in `changes`, old and new."""
        return frozenset(each.id for pair in self.changes for each in pair if each)


def resolve_quotes(prose: Prose, lock: Lock, quotes: Iterable[Quote]) -> Resolution:
    finder = _Finder(prose, lock)
    missing = missing_imports(prose, lock)
    findings = [
        MISSING_INPUT.at(where, f"the import `{path}` is missing", prose.missing_help)
        for path, where in prose.mentions
        if path in missing
    ]
    cited: dict[Quote, Statement] = {}
    disputed: set[str] = set()
    changes: dict[tuple[Reviewed, Statement | None], list[Quote]] = defaultdict(list)
    for quote in quotes:
        found = finder.statements(quote)
        if len(found) > 1:
            findings.append(_ambiguous(quote, found))
            disputed.update(each.id for each in found)
        elif found:
            new = cited[quote] = found[0]
            if lock.status(new.id) != "enforced" and (old := finder.former(quote, new)):
                changes[old, new].append(quote)
        elif old := finder.former(quote, None):
            if old.file not in missing:
                changes[old, finder.fresh.most_like(old.text)].append(quote)
        elif _is_short(quote) and (found := finder.holding(quote)):
            findings.append(_too_short(quote, found))
            disputed.update(each.id for each in found)
        else:
            findings.append(_not_found(quote, prose, finder))
    for (old, now), citing in changes.items():
        entries = [quote.entry for quote in citing]
        lost = [quote.location for quote in citing if quote not in cited]
        findings.append(source_changed(old, now, entries, lost))
    return Resolution(cited, tuple(findings), dict(changes), frozenset(disputed))


def spellings(quote: Quote) -> list[str]:
    """The quote as it is, then without the Markdown marks that a statement's text lacks."""
    bare = normalise("\n".join(map(without_markers, quote.text.split("\n"))))
    unmarked = re.sub(r"^#{1,6} |^(```|~~~)\S* | (```|~~~)$", "", bare)
    forms = (normalise(quote.text), normalise(without_markers(quote.text)), bare, unmarked)
    return [form for form in dict.fromkeys((*forms, row_text(bare))) if form]


class _Finder:
    def __init__(self, prose: Prose, lock: Lock) -> None:
        self._prose = prose
        self.present = Index(prose.statements)
        self.fresh = Index(each for each in prose.statements if each.id not in lock.by_id)
        present = {(each.location.file, each.id) for each in prose.statements}
        self._gone = Index(
            old for old in lock.entries if (prose.original(old.file), old.id) not in present
        )

    def statements(self, quote: Quote) -> list[Statement]:
        return _narrow(quote, self.holding(quote))

    def holding(self, quote: Quote) -> list[Statement]:
        """Identical twins in one file count as one statement, the first."""
        found: dict[tuple[str, str], Statement] = {}
        for each in self._search(quote, self.present):
            found.setdefault((each.location.file, each.id), each)
        return list(found.values())

    def former(self, quote: Quote, new: Statement | None) -> Reviewed | None:
        """The reviewed statement that held the quote and is no longer there."""
        found = _narrow(quote, self._search(quote, self._gone))
        others = (old for old in found if new is None or old.id != new.id)
        return min(others, key=lambda old: old.status != "enforced", default=None)

    def _search(self, quote: Quote, index: Index[T]) -> list[T]:
        for text in spellings(quote):
            if found := [each for each in index.holding(text) if self._fits(quote, each)]:
                return found
        return []

    def _fits(self, quote: Quote, item: Statement | Reviewed) -> bool:
        file = item.file if isinstance(item, Reviewed) else item.location.file
        if quote.file is not None and len({*map(self._prose.original, (quote.file, file))}) > 1:
            return False
        return quote.under is None or _is_among(quote.under, _context(item))


def _narrow(quote: Quote, found: list[T]) -> list[T]:
    forms = spellings(quote)
    whole = [each for each in found if each.text in forms]
    if _is_short(quote):
        found = whole
    if quote.under is None:
        return found
    # Without these two preferences, some statements could not be cited at all.
    found = whole or found
    direct = [each for each in found if _is_among(quote.under, _context(each)[-1:])]
    return direct or found


def _is_short(quote: Quote) -> bool:
    return min(map(len, spellings(quote)), default=0) < SHORTEST_QUOTE


def _context(item: Statement | Reviewed) -> tuple[str, ...]:
    return item.headings + item.leads


def _is_among(under: str, context: Sequence[str]) -> bool:
    return _label(normalise(under)) in map(_label, context)


def _label(text: str) -> str:
    return clipped(text).strip("#*_: ")


def _ambiguous(quote: Quote, found: Sequence[Statement]) -> Finding:
    lines = [f"the quote of `{quote.entry}` occurs in {counted(len(found), 'statement')}"]
    for each in found[:5]:
        context = " > ".join(map(clipped, _context(each)))
        lines.append(f"{each.location}{context and f' (under {context})'}: {clipped(each.text)}")
    if len({each.text for each in found}) == len(found):
        help = "quote more of the statement, or write `{quote: ..., under: HEADING}`"
    elif len({each.location.file for each in found}) == len(found):
        help = "name the file: `{quote: ..., file: PATH}`"
    else:
        help = "name the heading or the lead-in: `{quote: ..., under: HEADING}`"
    return SOURCE_AMBIGUOUS.at(quote.location, "\n".join(lines), help)


def _too_short(quote: Quote, found: Sequence[Statement]) -> Finding:
    message = f"the quote of `{quote.entry}` is under {SHORTEST_QUOTE} characters"
    help = f'quote more, or the whole statement: "{clipped(found[0].text)}"'
    return SOURCE_TOO_SHORT.at(quote.location, message, help)


def _not_found(quote: Quote, prose: Prose, finder: _Finder) -> Finding:
    message = f"the quote of `{quote.entry}` occurs in no statement"
    anywhere = finder.holding(Quote(quote.entry, quote.text, None, None, quote.location))
    if quote.file is not None and quote.file not in prose.paths:
        message += f": `{quote.file}` is not among the prompts"
        match = nearest(quote.file, prose.paths)
        help = f"did you mean `{match}`?" if match else "add it to `prompts`, or correct `file`"
    elif anywhere:
        message += f" of `{quote.file}`" if quote.file else ""
        message += f" under `{quote.under}`" if quote.under is not None else ""
        above = listed(map(clipped, _context(anywhere[0]))) or "no heading"
        help = f"correct `file` or `under`: it is at {anywhere[0].location}, under {above}"
    elif near := finder.present.most_like(normalise(quote.text), at_least=0.2):
        help = f'copy it word for word; the nearest, at {near.location}, is "{clipped(near.text)}"'
    else:
        help = "copy it word for word from one paragraph, list item or table row of the prompts"
    return SOURCE_NOT_FOUND.at(quote.location, message, help)
