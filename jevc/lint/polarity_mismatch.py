"""An id that says "no" over a question that does not."""

import re
from collections.abc import Iterator

from jevc.findings.model import Finding
from jevc.lint.questions import Objection, Question, questions, reported, words
from jevc.lint.rule import LintRule, Page, warning
from jevc.spec.model import Spec

CHECK = warning("polarity-mismatch", "A noul's id is negative and its question is not.")

_NEGATIONS = {"no", "not", "never", "without", "missing", "lacks"}
_NEGATIVE_WORDING = (
    r"\b(?:no|not|non|none|never|neither|nothing|nobody|cannot|without|zero|free|empty|only|off"
    r"|(?:miss|lack|skip|omit|absen|fail|forg[eo]t|bypass|disabl|avoid|prevent|suppress|ignor)\w*"
    r"|un\w+(?:ed|ble|safe|clear|known)|\w+less)\b|n't\b"
)
_PARTICIPLE = r"\w+ed|run|ran|written|given|made|done|found|seen|sent|set|built|present"


def find(spec: Spec) -> Iterator[Finding]:
    for question in questions(spec):
        id = question.decision.id
        if _is_mismatched(question, names_a_rule=id in spec.program.rules):
            message = "is named for an absence, but a high answer means that the thing is there"
            help = "name it for what a yes means, and test it with `false` where you mean absence"
            yield reported(CHECK, spec, question, Objection(message, help))


def _is_mismatched(question: Question, names_a_rule: bool) -> bool:
    decision = question.decision
    if decision.kind != "noul" or not question.asks:
        return False
    name = words(decision.id.rpartition(".")[2])
    if _NEGATIONS.isdisjoint(name) or name[-1] == "no":  # `invoice_no`
        return False
    # With `then`, `no_secrets` names the ban and not the fact.
    if names_a_rule and name[0] in ("no", "never") and not re.fullmatch(_PARTICIPLE, name[-1]):
        return False
    said = words(question.text)
    stems = {word[:4] for word in name if word not in _NEGATIONS and len(word) > 3}
    is_same_subject = bool(stems) and stems <= {word[:4] for word in said}
    return is_same_subject and not re.search(_NEGATIVE_WORDING, " ".join(said))


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="The model answers the question, while people write rules from the id. A gate so "
        "named fires on exactly the wrong input, and nothing else shows it. One such gate was "
        "found among 343 questions recorded on jev-1.13 (doronp/jevc).",
        misfires="An id that names a ban, such as `no_secrets` with `then: deny`, is not "
        "reported. Nor is a positive id over a negative question, which is mostly sound.",
        bad="""\
decisions:
  no_tests_run:
    kind: noul
    instructions: Does `transcript` show that the tests were run?
    then: ask
""",
        good="""\
decisions:
  tests_run:
    kind: noul
    instructions: Does `transcript` show that the tests were run?
    fires: false
    then: ask
""",
    ),
)
