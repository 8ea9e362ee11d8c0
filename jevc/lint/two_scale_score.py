"""A score whose levels move along two scales."""

import re

from jevc.lint.questions import Objection, Question, each_question, wording
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("two-scale-score", "A score's levels vary two qualities at once.")

# Longer halves describe one situation, which is what a level should do.
_HALF = r"[\w-]+(?: [\w-]+)?"
_PAIR = rf"(?:(?:it|the \w+|`[^`]*`) is )?({_HALF}),? (?:and|but) ({_HALF})\.?"


def objection(question: Question) -> Objection | None:
    if question.decision.kind != "score":
        return None
    levels = (" ".join(wording(level)).lower().strip() for level in question.decision.criteria)
    pairs = [re.fullmatch(_PAIR, level) for level in levels]
    low, high = pairs[0], pairs[-1]
    if low and high and all(pairs) and low[1] != high[1] and low[2] != high[2]:
        message = f'runs from "{low[1]}" to "{high[1]}", and also from "{low[2]}" to "{high[2]}"'
        return Objection(
            message, "ask one score for each quality, and join them in a rule", "criteria"
        )
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="Input that is high on one quality and low on the other fits no level. On jev-1.13, "
        "a second quality took a score from 16 of 20 right to 12 (jevlint).",
        misfires='Two words for one quality, such as "calm and relaxed", are reported too. A '
        "second quality that is the same at every level costs nothing and is not reported.",
        bad="""\
decisions:
  risk:
    kind: score
    instructions: How risky is `diff`?
    criteria: [Small and tested., Medium and partly tested., Large and untested.]
""",
        good="""\
decisions:
  reach:
    kind: score
    instructions: How far does `diff` reach?
    criteria: [One function., One module., Several modules.]
  adds_tests: {kind: noul, instructions: "Does `diff` add a test?"}
""",
    ),
)
