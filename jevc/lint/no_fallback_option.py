"""A choice with nowhere to put the input that fits no option."""

import re
from collections.abc import Iterator

from jevc.findings.model import Finding
from jevc.lint.questions import (
    AUXILIARY,
    Objection,
    Question,
    first_match,
    questions,
    reported,
    wording,
    words,
)
from jevc.lint.rule import LintRule, Page, warning
from jevc.program.model import Program
from jevc.spec.model import Spec

CHECK = warning("no-fallback-option", "A choice has no option for input that fits none.")

_FALLBACK_NAME = (
    r"\b(?:others?|none|neither|nothing|nowhere|nobody|no|not|non|n a|na|else|elsewhere|general"
    r"|misc\w*|unknown|unclear|unsure|unrelated|unspecified|neutral|off topic|fallback|default)\b"
)
_FALLBACK_TEXT = (
    r"(?i)\b(?:(?:any|every|some)(?:thing|one|where) else|(?:any|all|every|some) other|none of"
    r"|neither|otherwise|the rest|can(?:not|'t) tell|(?:does not|doesn't) fit)\b"
)
# Both ends of one scale leave nothing out.
_ENDS = (
    ("true", "false"),
    ("pass", "fail"),
    ("passed", "failed"),
    ("success", "failure"),
    ("low", "high"),
    ("small", "large"),
    ("inside", "outside"),
    ("internal", "external"),
    ("before", "after"),
    ("public", "private"),
    ("present", "absent"),
    ("allow", "deny"),
    ("allow", "block"),
    ("approve", "reject"),
    ("approved", "rejected"),
)


def find(spec: Spec) -> Iterator[Finding]:
    open_ended = list(filter(_is_open_ended, questions(spec)))
    guarded = _guarded(spec.program) if open_ended else set()
    for question in open_ended:
        if question.decision.id not in guarded:
            message = "must pick one of its options even when none fits"
            help = "add an option such as `other: None of these applies.`"
            yield reported(CHECK, spec, question, Objection(message, help, "criteria"))


def _is_open_ended(question: Question) -> bool:
    decision = question.decision
    if decision.kind != "choice" or decision.mapped:  # a schema's enum fixes its options
        return False
    if first_match(rf"^(?:how|{AUXILIARY})\b", question.asks):
        return False
    names = {" ".join(words(option)) for option in decision.criteria}
    texts = wording([*decision.criteria.values()])
    if any(re.search(_FALLBACK_NAME, name) for name in names) or _has_both_ends(names):
        return False
    return not any(re.search(_FALLBACK_TEXT, text) for text in texts)


def _has_both_ends(names: set[str]) -> bool:
    opposites = {name[2:] for name in names if name.startswith(("un", "in", "ir"))}
    return bool(opposites & names) or any(names.issuperset(ends) for ends in _ENDS)


def _guarded(program: Program) -> set[str]:
    """The ids that rules test only beside a noul, which can say that no option fits."""
    nouls = {id for id, decision in program.decisions.items() if decision.kind == "noul"}
    beside: set[str] = set()
    alone: set[str] = set()
    for rule in program.rules.values():
        for clause in (*rule.when, *rule.unless):
            ids = {condition.id for condition in clause}
            (beside if ids & nouls else alone).update(ids)
    return beside - alone


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A choice always picks something, often with confidence. jev-1.13 got 0 of 30 "
        "off-list cases right without a fallback option, and 15 with one (jevlint).",
        misfires="Options that cover every case need no fallback. The rule knows some such sets, "
        "like `inside` and `outside`; waive it for others. A choice that rules test only beside a "
        "noul is not reported, nor is a schema's enum, whose options are fixed.",
        bad="""\
decisions:
  team:
    kind: choice
    instructions: Which team owns the problem in `message`?
    criteria: {billing: Charges and refunds., infra: Outages and slowness.}
""",
        good="""\
decisions:
  team:
    kind: choice
    instructions: Which team owns the problem in `message`?
    criteria:
      billing: Charges and refunds.
      infra: Outages and slowness.
      other: Neither team's work.
""",
    ),
)
