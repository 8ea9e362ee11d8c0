"""Two questions in one."""

import re

from jevc.lint.questions import AUXILIARY, CODE, Objection, Question, each_question, first_match
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("compound-question", "One question asks for two judgments.")

_SUBJECT = rf"(?:{CODE}|(?:it|they|there|this|that|these|he|she|anyone|the (?!same)\w+)\b)"
_OBJECT = rf"(?:{CODE}|(?:a|an|the|it|them|its|their|any|all|to|for)\b)"
# Only words that are seldom nouns: "a key and a token" is one question.
_VERBS = (
    "add|ask|create|delete|deploy|disable|drop|edit|erase|expose|install|mention|modify|overwrite"
    "|publish|push|remove|rewrite|send|skip|threaten|upload|demand|explain|include|contain"
)
_TWO_ACTS = (
    rf"\b(?!(?:{_VERBS}|build|commit|run|read|write) )[\w`]+,? (?:and|but) (?:also |then )?"
    rf"(?:{_VERBS}) {_OBJECT}"
)
_RESTATED = r"(?:that is|in other words|i\.e\.|e\.g\.|for (?:example|instance)|specifically)\b"
_HELP = "ask each part as its own decision, and join them in a rule's `when`"


def objection(question: Question) -> Objection | None:
    # In a choice, "or" lists the options.
    joiner = "(?:and|but|or)" if question.decision.kind == "noul" else "(?:and|but)"
    second_clause = (
        rf"\b{joiner},? (?:also |if so, )?(?:{AUXILIARY} {_SUBJECT}|whether\b(?! or))"
        r"|\band (?:also\b|how (?!to\b)\w+ (?:is|are)\b)|\bboth (?:\S+ ){1,4}and\b"
    )
    if phrase := first_match(second_clause, question.asks):
        return Objection(f'starts a second question at "{phrase}"', _HELP)
    yes_no = tuple(ask for ask in question.asks if re.match(r"(?:does|did|do|will) ", ask))
    if phrase := first_match(_TWO_ACTS, yes_no):
        return Objection(f'asks about two acts at once: "{phrase}"', _HELP)
    asked = [ask for ask in question.asks if ask.endswith("?") and not re.match(_RESTATED, ask)]
    if len(asked) > 1 and question.decision.kind == "noul" and not question.is_from_schema:
        return Objection(f"holds {len(asked)} questions and gets one answer", _HELP)
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="When one half holds and the other does not, the answer lands in between and says "
        "neither. On jev-1.13, adding a second clause took a question from 15 of 20 right to 11, "
        "and splitting it gave 16 (jevlint).",
        misfires='A list of like things, such as "a key or token", is one question and is not '
        "reported. A second sentence that only restates the first is reported, unless it starts "
        'with "That is" or "In other words". Two adjectives joined by "and" are missed.',
        bad="""\
decisions:
  unasked_drop:
    kind: noul
    instructions: Does `command` drop a table and did the user ask for it?
""",
        good="""\
decisions:
  drops_table: {kind: noul, instructions: "Does `command` drop a table?"}
  was_requested: {kind: noul, instructions: "Does `request` ask to drop a table?"}
rules:
  unasked_drop:
    when: {drops_table: true, was_requested: false}
    then: deny
""",
    ),
)
