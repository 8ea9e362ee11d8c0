"""Tying each `source` quote to one statement, and noticing when that statement has changed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar
from unicodedata import east_asian_width

from jevc.findings.catalog.files import MISSING_INPUT
from jevc.findings.catalog.prose import (
    IGNORED_IMPORT,
    SOURCE_AMBIGUOUS,
    SOURCE_CHANGED,
    SOURCE_NOT_FOUND,
    SOURCE_TOO_SHORT,
)
from jevc.findings.model import Finding, Location
from jevc.findings.wording import counted, listed, nearest
from jevc.prose.lock import Lock, Reviewed, difference, missing_imports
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
    replaced: tuple[Statement, ...] = ()  # those that the lock says the program makes needless

    @cached_property
    def changed(self) -> frozenset[str]:
        """The ids in `changes`, old and new."""
        return frozenset(side.id for side in chain(*self.changes) if side)


def resolve_quotes(prose: Prose, lock: Lock, quotes: Iterable[Quote]) -> Resolution:
    resolver = _Resolver(prose, lock)
    for quote in quotes:
        resolver.resolve(quote)
    return resolver.finish()


def spellings(quote: Quote) -> list[str]:
    """The quote as it is, then without the Markdown marks that a statement's text lacks."""
    bare = normalise("\n".join(map(without_markers, quote.text.split("\n"))))
    unmarked = re.sub(r"^#{1,6} |^(```|~~~)\S* | (```|~~~)$", "", bare)
    forms = (normalise(quote.text), normalise(without_markers(quote.text)), bare, unmarked)
    return [form for form in dict.fromkeys((*forms, row_text(bare))) if form]


class _Resolver:
    def __init__(self, prose: Prose, lock: Lock) -> None:
        self._prose = prose
        self._lock = lock
        self._present = Index(prose.statements)
        self._fresh = Index(new for new in prose.statements if new.id not in lock.by_id)
        present = {(statement.location.file, statement.id) for statement in prose.statements}
        self._gone = Index(
            old for old in lock.entries if (prose.original(old.file), old.id) not in present
        )
        self._missing = missing_imports(prose, lock)
        self._cited: dict[Quote, Statement] = {}
        self._disputed: set[str] = set()
        self._changes: dict[tuple[Reviewed, Statement | None], list[Quote]] = defaultdict(list)
        self._findings = [
            MISSING_INPUT.at(where, f"the import `{path}` is missing", prose.missing_help)
            for path, where in prose.mentions
            if path in self._missing
        ]
        self._findings += _ignored_imports(prose, lock)

    def resolve(self, quote: Quote) -> None:
        holding = self._holding(quote)
        found = _narrow(quote, holding)
        if len(found) > 1:
            self._dispute(_ambiguous(quote, found), found)
        elif found:
            self._cite(quote, found[0])
        elif old := self._former(quote, None):
            if old.file not in self._missing:
                self._changes[old, self._fresh.most_like(old.text)].append(quote)
        elif holding and _is_short(quote):
            self._dispute(_too_short(quote, holding), holding)
        else:
            self._findings.append(self._not_found(quote))

    def finish(self) -> Resolution:
        for (old, new), quotes in self._changes.items():
            lost = [quote.location for quote in quotes if quote not in self._cited]
            self._findings.append(_source_changed(old, new, quotes, lost))
        status = self._lock.status
        replaced = [found for found in self._prose.statements if status(found.id) == "replaced"]
        return Resolution(
            self._cited,
            tuple(self._findings),
            dict(self._changes),
            frozenset(self._disputed),
            tuple(replaced),
        )

    def _cite(self, quote: Quote, statement: Statement) -> None:
        self._cited[quote] = statement
        if self._lock.status(statement.id) == "enforced":
            return
        if old := self._former(quote, statement):
            self._changes[old, statement].append(quote)

    def _dispute(self, finding: Finding, statements: Sequence[Statement]) -> None:
        self._findings.append(finding)
        self._disputed.update(statement.id for statement in statements)

    def _holding(self, quote: Quote) -> list[Statement]:
        """Identical twins in one file count as one statement, the first."""
        found: dict[tuple[str, str], Statement] = {}
        for statement in self._search(quote, self._present):
            found.setdefault((statement.location.file, statement.id), statement)
        return list(found.values())

    def _former(self, quote: Quote, new: Statement | None) -> Reviewed | None:
        """The reviewed statement that held the quote and is no longer there."""
        found = _narrow(quote, self._search(quote, self._gone))
        others = (old for old in found if new is None or old.id != new.id)
        return min(others, key=lambda old: old.status != "enforced", default=None)

    def _search(self, quote: Quote, index: Index[T]) -> list[T]:
        for text in spellings(quote):
            if found := [item for item in index.holding(text) if self._fits(quote, item)]:
                return found
        return []

    def _fits(self, quote: Quote, item: Statement | Reviewed) -> bool:
        file = item.file if isinstance(item, Reviewed) else item.location.file
        original = self._prose.original
        if quote.file is not None and original(quote.file) != original(file):
            return False
        return quote.under is None or _is_among(quote.under, _context(item))

    def _not_found(self, quote: Quote) -> Finding:
        message = f"the quote of `{quote.entry}` occurs in no statement"
        anywhere = self._holding(quote._replace(file=None, under=None))
        if quote.file is not None and self._prose.original(quote.file) not in self._prose.paths:
            message += f": `{quote.file}` is not among the prompts"
            match = nearest(quote.file, self._prose.paths)
            help = f"did you mean `{match}`?" if match else "add it to `prompts`, or correct `file`"
        elif anywhere:
            message += f" of `{quote.file}`" if quote.file else ""
            message += f" under `{quote.under}`" if quote.under is not None else ""
            above = listed(map(clipped, _context(anywhere[0]))) or "no heading"
            help = f"correct `file` or `under`: it is at {anywhere[0].location}, under {above}"
        elif near := self._present.most_like(normalise(quote.text), at_least=0.2):
            text = clipped(near.text)
            help = f'copy it word for word; the nearest, at {near.location}, is "{text}"'
        else:
            help = "copy it word for word from one paragraph, list item or table row of the prompts"
        return SOURCE_NOT_FOUND.at(quote.location, message, help)


def _narrow(quote: Quote, found: list[T]) -> list[T]:
    forms = spellings(quote)
    whole = [item for item in found if item.text in forms]
    if _is_short(quote):
        found = whole
    if quote.under is None:
        return found
    # Without these two preferences, some statements could not be cited at all.
    found = whole or found
    direct = [item for item in found if _is_among(quote.under, _context(item)[-1:])]
    return direct or found


def _is_short(quote: Quote) -> bool:
    return min(map(_width, spellings(quote)), default=0) < SHORTEST_QUOTE


def _width(text: str) -> int:
    """A Chinese or Japanese character says about as much as three letters."""
    return sum(3 if east_asian_width(character) == "W" else 1 for character in text)


def _context(item: Statement | Reviewed) -> tuple[str, ...]:
    return item.headings + item.leads


def _is_among(under: str, context: Sequence[str]) -> bool:
    return _label(normalise(under)) in map(_label, context)


def _label(text: str) -> str:
    return clipped(text).strip("#*_: ")


def _ignored_imports(prose: Prose, lock: Lock) -> Iterator[Finding]:
    """Such a lock gives a private file's text away, and fails in a clone that lacks the file."""
    stored = prose.ignored & {file for _, file in lock.imports}
    for path, where in prose.mentions:
        if path in stored:
            message = f"git ignores `{path}`, and the lock still holds what it said"
            help = "run `jevc lift --accept all` to take it out, or have git track the file"
            yield IGNORED_IMPORT.at(where, message, help)


def _ambiguous(quote: Quote, found: Sequence[Statement]) -> Finding:
    lines = [f"the quote of `{quote.entry}` occurs in {counted(len(found), 'statement')}"]
    for statement in found[:5]:
        context = " > ".join(map(clipped, _context(statement)))
        under = f" (under {context})" if context else ""
        lines.append(f"{statement.location}{under}: {clipped(statement.text)}")
    if len({statement.text for statement in found}) == len(found):
        help = "quote more of the statement, or write `{quote: ..., under: HEADING}`"
    elif len({statement.location.file for statement in found}) == len(found):
        help = "name the file: `{quote: ..., file: PATH}`"
    else:
        help = "name the heading or the lead-in: `{quote: ..., under: HEADING}`"
    return SOURCE_AMBIGUOUS.at(quote.location, "\n".join(lines), help)


def _too_short(quote: Quote, found: Sequence[Statement]) -> Finding:
    message = f"the quote of `{quote.entry}` is under {SHORTEST_QUOTE} characters"
    help = f'quote more, or the whole statement: "{clipped(found[0].text)}"'
    return SOURCE_TOO_SHORT.at(quote.location, message, help)


def _source_changed(
    old: Reviewed, new: Statement | None, quotes: Sequence[Quote], lost: Sequence[Location]
) -> Finding:
    """`lost` has the quotes that no longer occur, which accepting alone would not repair."""
    names = listed(dict.fromkeys(quote.entry for quote in quotes))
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
