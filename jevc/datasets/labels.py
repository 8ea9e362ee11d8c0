"""The labels that a decision can have, and the words for them in a cell."""

from collections.abc import Mapping, Sequence
from typing import Any

from jevc.datasets.records import BadCell, cell_text, spellings
from jevc.findings.wording import listed, suggest
from jevc.program.answers import Label
from jevc.program.model import Decision

BOOLEANS = {
    **dict.fromkeys(("true", "yes", "t", "y", "1"), True),
    **dict.fromkeys(("false", "no", "f", "n", "0"), False),
}
_MOST_SHOWN = 60  # characters of a cell


def labels_of(decision: Decision) -> Sequence[Label]:
    if decision.kind == "noul":
        return (True, False)
    if decision.kind == "choice":
        return tuple(decision.criteria)
    return range(len(decision.criteria))


def label_text(label: Label) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)


def label_words(decision: Decision) -> dict[str, Label]:
    """What a cell may say with no `values` to explain it."""
    if decision.kind == "noul":
        return dict(BOOLEANS)
    words = {label_text(label): label for label in labels_of(decision)}
    if decision.kind == "score":
        for level, criterion in enumerate(decision.criteria):
            if isinstance(criterion, str) and not criterion.strip().isdigit():
                words.setdefault(criterion, level)
    return words


class Vocabulary:
    """Reads the cells of one column. A word that stands for None is no label."""

    def __init__(self, words: Mapping[str, Label | None], what: str, hint: str = "") -> None:
        self._words = words
        self._what = what
        self._hint = hint
        self._seen: dict[str, Label | None] = dict(words)

    def read(self, cell: Any) -> Label | None:
        if cell is None:
            return None
        text = cell_text(cell)
        if text not in self._seen:
            self._seen[text] = self._meaning(text)
        return self._seen[text]

    def _meaning(self, text: str) -> Label | None:
        names = spellings(text, self._words)
        meanings = {self._words[name] for name in names}
        if len(meanings) == 1:
            return meanings.pop()
        if names:
            raise BadCell(f"{quoted(text)} could be any of {listed(names)}", "spell it exactly")
        raise BadCell(
            f"{quoted(text)} is not {self._what}", suggest(text, self._words) + self._hint
        )


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text}`" if len(text) <= _MOST_SHOWN else f"`{text[:_MOST_SHOWN]}...`"
