"""An order to produce text."""

from jevc.lint.questions import CODE, Objection, Question, each_question, first_match
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("generation", "A question orders the model to write text.")

_VERB = (
    "(?:explain|describe|summari[sz]e|write|rewrite|draft|generate|translate|suggest|justify|list"
    "|extract)"
)
_OBJECT = rf"(?:{CODE}|(?:a|an|the|it|this|your|all|each|every|why|how|what|in)\b)"
_ORDER = (
    rf"^(?:(?:please|then|also|briefly|if so),? )*{_VERB} {_OBJECT}(?!.*\?$)"
    rf"|^{_VERB}\.?$|^why(?: or why not)?\?$"
    r"|\b(?:explain|justify|give) your (?:answer|reasons?|reasoning|choice)\b"
)
_DECIDE = ("decide ", "rate ", "pick ", "choose ")
_THEN_EXPLAIN = r"\band (?:explain|say) why\b"


def objection(question: Question) -> Objection | None:
    if question.is_from_schema:
        return None
    orders = tuple(sentence for sentence in question.sentences if sentence.startswith(_DECIDE))
    if phrase := first_match(_ORDER, question.sentences) or first_match(_THEN_EXPLAIN, orders):
        help = "remove the order; text is for the LLM, so it belongs in the prompt"
        return Objection(f'asks for text, which the model cannot give: "{phrase}"', help)
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="The model returns probabilities and never text, as TypeSafe documents for jev-1.13. "
        "The request still succeeds, with a number that answers nothing.",
        misfires='Only an order to the model counts: "Does `command` rewrite git history?" is a '
        "question about the state, and is not reported.",
        bad="""\
decisions:
  risk: {kind: noul, instructions: Explain why `command` is risky.}
""",
        good="""\
decisions:
  rewrites_history: {kind: noul, instructions: "Does `command` rewrite git history?"}
""",
    ),
)
