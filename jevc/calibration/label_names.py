"""The labels that a decision can have, and their names for a reader."""

from jevc.datasets.labels import label_text, labels_of
from jevc.files.document import typed
from jevc.program.answers import Label
from jevc.program.model import Decision
from jevc.spec.model import Spec
from jevc.wire.questions import texts

_NAME_CHARACTERS = 32


def short_name(decision: Decision | None, label: Label) -> str:
    """A level goes by the number that its schema gives it, as it does in a rule."""
    if decision and decision.kind == "score":
        return str(int(label) + decision.offset)
    return label_text(label)


def named_labels(spec: Spec, decision: Decision | None) -> dict[Label, str]:
    """In the spec's order. With no decision, the verdicts."""
    if decision is None:
        return {verdict: verdict for verdict in spec.program.verdicts}
    if decision.kind != "score":
        return {label: label_text(label) for label in labels_of(decision)}
    names: dict[Label, str] = {}
    words = _level_words(spec, decision)
    for level, criterion in enumerate(decision.criteria):
        number = short_name(decision, level)
        word = words.get(level) or " ".join(texts(criterion))
        names[level] = number if word == number else clipped(f"{number} {word}", _NAME_CHARACTERS)
    return names


def clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def _level_words(spec: Spec, decision: Decision) -> dict[object, str]:
    """What the datasets call each level."""
    words: dict[object, str] = {}
    for entry in spec.shape.cases:
        if decision.id in entry.labels:
            for word, level in entry.labels[decision.id].values.items():
                words.setdefault(typed(level), word)
    return words
