"""A template's variable that was copied into a question."""

import re
from collections.abc import Collection, Iterator

from jevc.findings.model import Check, Finding
from jevc.lint.questions import QUOTED, Objection, Question, questions, reported, wording
from jevc.lint.rule import LintRule, Page
from jevc.program.model import TOOL_CALL
from jevc.prose.variables import template_variables, variables_in
from jevc.spec.model import Spec

CHECK = Check(
    "template-variable", "A question holds a variable that nothing fills in.", adjustable=True
)


def find(spec: Spec) -> Iterator[Finding]:
    is_about_code = spec.program.state == TOOL_CALL
    own = () if is_about_code else template_variables(spec.prose)
    for question in questions(spec):
        if objection := _objection(question, own):
            yield reported(CHECK, spec, question, objection)


def _objection(question: Question, own: Collection[str]) -> Objection | None:
    decision = question.decision
    criteria = "\n".join(wording(decision.criteria))
    for key, text, is_from_schema in (
        ("instructions", question.text, question.is_from_schema),
        ("criteria", criteria, bool(decision.mapped)),
    ):
        if "{" not in text:
            continue
        # Quoted, in a path or in a schema's description, braces may be what the text is about.
        bare = "" if is_from_schema else re.sub(rf"{QUOTED}|\S*/\S*", "", text)
        for name, written in variables_in(text):
            if name in own or written in bare:
                help = f"put the value in the state, and name its field in backticks: `{name}`"
                return Objection(f"holds `{written}`, which the model gets as written", help, key)
    return None


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A question is a constant, and no template. The values of one call travel in the "
        "state, so a `{ticket}`, `{{ ticket }}` or `${ticket}` copied from the prompt reaches the "
        "model unfilled.",
        misfires="Braces in backticks, in quotation marks, in a path or in a schema's description "
        "are reported only if a prompt has a variable of that name.",
        bad="""\
decisions:
  wants_refund: {kind: noul, instructions: "Does {ticket} ask for a refund?"}
""",
        good="""\
decisions:
  wants_refund: {kind: noul, instructions: "Does `ticket` ask for a refund?"}
""",
    ),
)
