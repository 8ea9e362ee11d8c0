"""A question that has the model count or calculate."""

from jevc.lint.questions import Objection, Question, each_question, first_match
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("arithmetic", "A question has the model count or calculate.")

_CALCULATION = (
    r"(?:^|(?<=, ))how many (?!(?:minute|hour|day|week|month|year)s\b)\w+"
    r"|^(?:count|calculate|compute|sum|add up) (?:the|all|every|how)\b"
    r"|^what (?:percentage|fraction|proportion|share) of\b"
    r"|^(?:what is|what's|is|does) the (?:total number|number|sum|average|mean|product) of\b"
    r"|\b(?:adds? up to|sums? to|multiplied by|divided by)\b"
)


def objection(question: Question) -> Objection | None:
    # A schema's "how many guests?" reads a number off the text.
    if not question.is_from_schema and (phrase := first_match(_CALCULATION, question.asks)):
        help = "compute it in your code, put it in the state, and test it with a `field` pattern"
        return Objection(f'has the model count or calculate: "{phrase}"', help)
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="Counting and sums are weak spots that TypeSafe documents for jev-1.13. It caught 7 of "
        "12 false claims about sums of three or four digits (jevlint).",
        misfires="Comparing a stated number with a limit works (30 of 30) and is not reported. "
        '"How many" is reported even where the text states the number.',
        bad="""\
decisions:
  size:
    kind: score
    instructions: How many files does `diff` touch?
    criteria: [A single file., A handful of files., Dozens of files.]
""",
        good="""\
patterns:
  large_change: {field: files.length, gt: 20, then: ask}
""",
    ),
)
