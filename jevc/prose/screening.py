"""Why a statement that the lock does not hold should be reviewed, if it should."""

from functools import cached_property

from jevc.prose.english.cues import FOREIGN, cues_above, cues_of, sentences_of
from jevc.prose.english.topics import Term, mentioned_in, named_by
from jevc.prose.lock import Lock, Reviewed
from jevc.prose.prompts import Prose
from jevc.prose.quotes import Resolution
from jevc.prose.search import Index
from jevc.prose.statements import Statement, clipped, sentences


class Screen:
    def __init__(self, prose: Prose, lock: Lock, resolution: Resolution) -> None:
        self._resolution = resolution
        present = {statement.id for statement in prose.statements}
        gone = (old for old in lock.entries if old.id not in present)
        self._edited = Index(old for old in gone if old.status == "prose")

    def reason(self, statement: Statement) -> str | None:
        """The words that follow "this statement"."""
        for sentence in sentences_of(statement):
            cues = cues_of(sentence, statement)
            entry = self._entry_named(sentence, statement)
            if not (cues or entry) or self._was_reviewed(sentence, statement, bool(entry)):
                continue
            if cues - {FOREIGN}:
                return "reads as a rule"
            return f"names what `{entry}` enforces" if entry else "may not be English"
        return None

    def _entry_named(self, sentence: str, statement: Statement) -> str | None:
        if not self._enforced:
            return None
        terms = mentioned_in(sentence, statement.kind == "code") & self._enforced.keys()
        return min((self._enforced[term] for term in terms), default=None)

    @cached_property
    def _enforced(self) -> dict[Term, str]:
        """What the quotes name, each with an entry that names it."""
        terms: dict[Term, str] = {}
        for quote in self._resolution.cited:
            terms.update(dict.fromkeys(named_by(quote.text), quote.entry))
        return terms

    def _was_reviewed(self, sentence: str, statement: Statement, names_a_rule: bool) -> bool:
        """Whether it was part of a statement that was left as prose, and still means the same."""
        above = cues_above(statement.headings, statement.leads)
        for old in self._edited.holding(sentence):
            if statement.kind != "code" and sentence not in sentences(old.text):
                continue
            # "Force push freely" means one thing under "Your fork" and another under "Main".
            if names_a_rule and not _is_in_same_place(old, statement):
                continue
            if above <= cues_above(old.headings, old.leads):
                return True
        return False


def _is_in_same_place(old: Reviewed, new: Statement) -> bool:
    return (*old.headings[-1:], *old.leads) == tuple(map(clipped, (*new.headings[-1:], *new.leads)))
