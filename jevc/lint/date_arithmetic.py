"""A question that has the model work out a span of time."""

import re

from jevc.lint.questions import Objection, Question, each_question, first_match
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("date-arithmetic", "A question has the model work out the time between dates.")

_UNIT = r"(?:business |working )?(?:minute|hour|day|week|month|year)s?"
_SPAN = rf"(?:\d+|an?|one|two|three|four|five|six|seven|ten|twelve|thirty)[ -]{_UNIT}"
_ELAPSED = (
    rf"\bwithin {_SPAN} (?:of|after|before|from)\b|\b(?:older|newer) than {_SPAN}\b"
    rf"|\b(?:more than|less than|over|under|at least|at most) {_SPAN}"
    r" (?:ago|old|before|after|since|apart|passed|elapsed)\b"
    rf"|\b(?:in|within) the (?:last|past|next) {_SPAN}\b"
    rf"|^how many {_UNIT}\b.{{0,80}}\b(?:since|between|until|ago|passed|elapsed)\b"
)
# "Does it ask for a reply within 2 days of purchase?" is about words, not dates.
_REPORTED = r"\b(?:ask|say|state|claim|mention|promise|demand|threaten|offer)s?\b"


def objection(question: Question) -> Objection | None:
    if question.is_from_schema:
        return None
    asks = tuple(re.split(_REPORTED, sentence)[0] for sentence in question.asks)
    if phrase := first_match(_ELAPSED, asks):
        help = "put the elapsed time in the state, and test it with a `field` pattern"
        return Objection(f'has the model compare dates: "{phrase}"', help)
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="TypeSafe documents dates as a weak spot of jev-1.13, which got 3 of 10 questions "
        "about a time window right (jevlint). The evidence is disputed: another benchmark reports "
        "99.6% on plain comparisons of numbers and dates (priorbench). Code is exact either way.",
        misfires="A question about what a text says or promises is not reported, nor is a word "
        'such as "expired". One is reported even if the state spells out the elapsed time.',
        bad="""\
decisions:
  in_time:
    kind: noul
    instructions: Was `order` returned within 30 days of delivery?
""",
        good="""\
patterns:
  too_late: {field: days_since_delivery, gt: 30, then: deny}
""",
    ),
)
