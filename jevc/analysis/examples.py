"""A concrete input, as evaluation takes it and as a reader is told it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jevc.analysis.fingerprint import Evidence
from jevc.findings.model import Check
from jevc.program.answers import answer_value
from jevc.program.model import Pattern, Truth
from jevc.wire.answers import Answer

_MATCHING = {True: "matches", False: "does not match", None: "is unknown"}


class Example(NamedTuple):
    """Complete for one program. Its `text` leaves out evidence that is at rest and has no part."""

    text: str
    matches: Mapping[str, Truth]
    answers: Mapping[str, Answer]  # of every decision that the state lets be asked
    missing: tuple[str, ...] = ()  # the fields that the state lacks


class Proof(NamedTuple):
    check: Check
    entry: str | None  # a pattern, decision or rule; None for a verdict or the whole program
    message: str  # the second line gives the example
    help: str
    example: Example | None


def phrase(label: str, evidence: Evidence, value: Truth | Answer) -> str:
    if isinstance(evidence, Pattern) or not isinstance(value, Mapping):
        return f"{label} {_MATCHING[None if value is None else bool(value)]}"
    answer = answer_value(evidence, value)
    text = f"`{answer}`" if isinstance(answer, str) else number(answer)
    confidence = value.get("confidence", 1)
    if confidence < 1:
        text += f" at confidence {number(confidence)}"
    return f"{label} is {text}"


def number(value: float) -> str:
    """In full, since an example may lie next to a threshold."""
    return repr(value).removesuffix(".0")


def sentence(phrases: Sequence[str]) -> str:
    if len(phrases) < 2:
        return phrases[0] if phrases else "no rule applies"
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"
