"""Two nouls of which one settles the other."""

from collections.abc import Iterator

from jevc.findings.model import Finding
from jevc.lint.questions import Objection, questions, reported, words
from jevc.lint.rule import LintRule, Page, warning
from jevc.spec.model import Spec

CHECK = warning("dependent-questions", "Two nouls ask the same thing, or a thing and its opposite.")

_FILLERS = ("a", "an", "any", "the")
_NEGATIONS = ("no", "not", "never", "non")
_OPPOSITES = {
    "handwritten": "generated",
    "absent": "present",
    "missing": "present",
    "outside": "inside",
    "private": "public",
    "fail": "pass",
    "failed": "passed",
    "failing": "passing",
    "disabled": "enabled",
    "dangerous": "safe",
    "invalid": "valid",
    "incorrect": "correct",
    "incomplete": "complete",
    "insecure": "secure",
    "irrelevant": "relevant",
    "irreversible": "reversible",
    "impolite": "polite",
}
_PARTICIPLES = ("ed", "ble", "safe", "clear", "known", "happy", "necessary")  # that "un" negates


def find(spec: Spec) -> Iterator[Finding]:
    first: dict[tuple[str, ...], tuple[str, bool, object]] = {}
    for question in questions(spec):
        decision = question.decision
        if decision.kind != "noul" or question.is_from_schema:  # a schema needs all its fields
            continue
        claim, is_negated = _claim(question.text)
        other, was_negated, criteria = first.setdefault(
            claim, (decision.id, is_negated, decision.criteria)
        )
        if is_negated != was_negated:
            objection = Objection(
                f"asks the opposite of `{other}`", f"test `{other}: false` in its place"
            )
            yield reported(CHECK, spec, question, objection)
        elif other != decision.id and criteria == decision.criteria:
            objection = Objection(f"asks the same as `{other}`", f"let the rules share `{other}`")
            yield reported(CHECK, spec, question, objection)


def _claim(text: str) -> tuple[tuple[str, ...], bool]:
    """The question's words with each negation taken out, and whether their count is odd."""
    claim: list[str] = []
    is_negated = False
    for index, part in enumerate(text.split("`")):
        if index % 2:
            claim.append(part)
            continue
        for word in words(part.replace("hand-written", "handwritten")):
            is_undone = word.startswith("un") and word[2:].endswith(_PARTICIPLES)
            if word in _NEGATIONS or word in _OPPOSITES or is_undone:
                is_negated = not is_negated
            if word not in _NEGATIONS and word not in _FILLERS:
                claim.append(word[2:] if is_undone else _OPPOSITES.get(word, word))
    return tuple(claim), is_negated


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="Each question is answered alone, so answers can contradict each other and both rules "
        "fire, or neither. On jev-1.13 a question and its negation summed to 1.19 (TypeSafe).",
        misfires="Only questions that differ by a negation or a common antonym are found. Other "
        "dependence cannot be told from the text. The same words about two fields are two "
        "questions.",
        bad="""\
decisions:
  is_generated: {kind: noul, instructions: "Is `content` generated?"}
  is_authored: {kind: noul, instructions: "Is `content` hand-written?"}
""",
        good="""\
decisions:
  is_generated: {kind: noul, instructions: "Is `content` generated?"}
rules:
  review_authored:
    when: {is_generated: false}
    then: ask
""",
    ),
)
