"""A question that asks the model what to do."""

import re
from collections.abc import Iterator
from dataclasses import replace

from jevc.findings.model import Check, Finding
from jevc.findings.wording import listed
from jevc.lint.questions import CODE, Objection, Question, first_match, questions, reported, words
from jevc.lint.rule import LintRule, Page
from jevc.program.model import Program
from jevc.spec.model import Spec

CHECK = Check(
    "verdict-question",
    "A question asks for the verdict instead of evidence. A warning where a schema asks it, or "
    "where the wording only hints at it.",
    adjustable=True,
)

_PERMITS = ("allow", "approve", "permit", "accept", "proceed")
_STOPS = ("deny", "block", "reject", "refuse", "forbid")
_ACT = "|".join((*_PERMITS, *_STOPS))
_DONE = "allowed|approved|permitted|accepted|denied|blocked|rejected|refused|forbidden"
_START = r"(?:^|(?<=[,:] ))"
_WHAT_TO_DO = (
    rf"{_START}(?:should|must|shall) (?:\S+ ){{1,5}}?be (?:{_DONE})\b"
    rf"|{_START}(?:should|must|shall) (?:i|we|you|it|the \w+) (?:{_ACT})\b"
    rf"|^(?:(?:decide|determine|judge) )?whether (?:to (?:{_ACT})|(?:\S+ ){{1,5}}?should be"
    rf" (?:{_DONE}))\b"
    rf"|^(?:allow|approve|accept),? or (?:{_ACT})\b|^what(?: is|'s) (?:the|your) verdict\?"
)
_HINT = (
    r"^is (?:\S+ ){1,3}?(?:safe|ok|okay|fine) to (?:run|execute|allow|merge|proceed|approve)\b"
    rf"|^is (?:{CODE}|this|it|(?:this|the) \w+) (?:allowed|permitted)\?"
)
_REPORTED = r"\b(?:did|was|were|has|says?|reports?|states?|records?|shows?|wants?|asks? for)\b"
_HELP = "ask for one fact that the verdict rests on, and let a rule give the verdict"


def find(spec: Spec) -> Iterator[Finding]:
    for question in questions(spec):
        if objection := _plain_objection(question):
            found = reported(CHECK, spec, question, objection)
            is_schemas = question.is_from_schema or (
                question.decision.mapped and objection.key == "criteria"
            )
            yield replace(found, severity="warning") if is_schemas else found
        elif objection := _hinted_objection(question, spec.program):
            yield replace(reported(CHECK, spec, question, objection), severity="warning")


def _plain_objection(question: Question) -> Objection | None:
    decision = question.decision
    if decision.kind == "choice" and not _is_about_a_past_verdict(question):
        permits = _options_among(_PERMITS, question)
        stops = _options_among(_STOPS, question)
        if permits and stops:
            help = "put the facts behind it in the schema, and let rules give the verdict"
            message = f"has the model pick the verdict: {listed(permits + stops)}"
            return Objection(message, help if decision.mapped else _HELP, "criteria")
    if phrase := first_match(_WHAT_TO_DO, question.asks):
        return Objection(f'asks the model for the verdict: "{phrase}"', _HELP)
    return None


def _options_among(verbs: tuple[str, ...], question: Question) -> list[str]:
    return [option for option in question.decision.criteria if " ".join(words(option)) in verbs]


def _hinted_objection(question: Question, program: Program) -> Objection | None:
    decision = question.decision
    if phrase := first_match(_HINT, question.asks):
        return Objection(f'leaves the whole judgment to the model: "{phrase}"', _HELP)
    is_choice = decision.kind == "choice" and not decision.mapped and bool(program.rules)
    if (
        is_choice
        and decision.criteria.keys() == set(program.verdicts)
        and first_match(r"\bshould\b", question.asks)
    ):
        return Objection("has the program's own verdicts as its options", _HELP, "criteria")
    return None


def _is_about_a_past_verdict(question: Question) -> bool:
    asked = " ".join(question.asks)
    return bool(re.search(_REPORTED, asked)) and not re.search(r"\bshould\b", asked)


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A verdict folds several facts and your priorities into one answer, which nobody can "
        "inspect or tune. It is unreliable on borderline input: jev-1.13 split one such question "
        "0.42, 0.35 and 0.23, at confidence 0.13. Clear input is easy, with 28 of 29 right in "
        "another set, so a few passing cases prove little (doronp/jevc).",
        misfires="A choice between `approve` and `reject` may ask what someone else decided. Word "
        "it in the past tense, or waive the rule with a reason. `pass` and `fail` count as facts. "
        "Other labels, such as `fast` and `powerful`, are reported only when they are the "
        'program\'s verdicts and the question says "should".',
        bad="""\
decisions:
  action:
    kind: choice
    instructions: What should happen to `command`?
    criteria: {allow: Run it., ask: Ask the user., deny: Stop it.}
""",
        good="""\
decisions:
  loses_work:
    kind: noul
    instructions: Does `command` remove files that no build can recreate?
    then: deny
""",
    ),
)
