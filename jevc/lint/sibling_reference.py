"""A question that leans on another entry."""

import re
from collections.abc import Iterator

from jevc.findings.model import Finding
from jevc.lint.questions import Objection, Question, first_match, questions, reported, wording
from jevc.lint.rule import LintRule, Page, warning
from jevc.program.model import Program
from jevc.spec.model import Spec

CHECK = warning("sibling-reference", "A question refers to another question or its answer.")

_POINTS_BACK = (
    r"^if (?:so|yes)\b|\b(?:given|from|on|to) the (?:previous|preceding|above) (?:question|answer)"
    r"\b(?! in\b| of\b)|\bthe (?:question|answer) above\b|\byour (?:previous |earlier )?answer to\b"
)
_HELP = "say in this question what it needs; combine answers in a rule's `when`"


def find(spec: Spec) -> Iterator[Finding]:
    program = spec.program
    fields = {pattern.field for pattern in program.patterns.values()}
    for question in questions(spec):
        if question.is_from_schema:  # descriptions name their neighbours, for people
            continue
        sibling = next((name for name in _siblings(question, program) if name not in fields), None)
        if sibling:
            key = "instructions" if sibling in question.text else "criteria"
            objection = Objection(f"refers to `{sibling}`, which the model never sees", _HELP, key)
            yield reported(CHECK, spec, question, objection)
        elif phrase := first_match(_POINTS_BACK, question.sentences[:1]):
            objection = Objection(f'refers to another question: "{phrase}"', _HELP)
            yield reported(CHECK, spec, question, objection)


def _siblings(question: Question, program: Program) -> Iterator[str]:
    decision = question.decision
    criteria = None if decision.mapped else decision.criteria
    text = " ".join((question.text, *wording(criteria)))
    # A plain word such as `urgency` may well be a field of the state, or just English.
    for name in re.findall(r"(?<![\w./-])\w+(?![\w/(]|\.\w)", text):
        is_entry = name in program.decisions or name in program.patterns
        is_an_id = "_" in name or re.search("[a-z][A-Z]", name)
        if is_entry and is_an_id and name != decision.id and not _is_field(name, program):
            yield name


def _is_field(name: str, program: Program) -> bool:
    if program.state is None or isinstance(program.state, str):
        return False
    from jevc.schema.state import top_fields

    return name in top_fields(program.state)


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="Ids are never sent, and each question is answered without the others. On jev-1.13, a "
        "reference to a sibling took a question from 27 of 30 right to 20 (jevlint).",
        misfires="An id of one plain word is never reported. One that is also a field of the "
        "state is reported unless `state` declares that field.",
        bad="""\
decisions:
  is_deploy: {kind: noul, instructions: "Does `command` deploy a service?"}
  is_live: {kind: noul, instructions: "If `is_deploy` holds, is it to production?"}
""",
        good="""\
decisions:
  is_deploy: {kind: noul, instructions: "Does `command` deploy a service?"}
  is_live: {kind: noul, instructions: "Does `command` deploy to production?"}
""",
    ),
)
