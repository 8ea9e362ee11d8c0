"""An exception inside a question."""

from jevc.lint.questions import Objection, Question, each_question, first_match
from jevc.lint.rule import LintRule, Page, warning

CHECK = warning("embedded-exception", "A question carries its own exception.")

_PYTHON_BEFORE = "".join(
    f"(?<!{words})" for words in ("bare ", "broad ", "empty ", "blanket ", r"\ban ", "try/", "try-")
)
_PYTHON_AFTER = (
    r"(?![:?/-]| (?:blocks?|clauses?|handlers?|statements?|branch|\w*(?:exception|error))\b)"
)
_EXCEPTION = (
    rf"{_PYTHON_BEFORE}\bexcept\b{_PYTHON_AFTER}"
    r"|\b(?:unless|apart from|aside from|with the exception of|not counting)\b"
    r"|(?<!thing )(?<!one )\bother than\b|[,(] ?excluding\b"
)


def objection(question: Question) -> Objection | None:
    if phrase := first_match(_EXCEPTION, question.sentences):
        help = "test the exception apart, as a pattern or a decision, under the rule's `unless`"
        return Objection(f'holds an exception, at "{phrase}"', help)
    return None


RULE = LintRule(
    CHECK,
    each_question(CHECK, objection),
    Page(
        why="The model reads a question literally, and an exception is a second judgment with its "
        "sign reversed. The evidence is thin: two such questions got confidence 0.64 and 0.31 from "
        "jev-1.13, and both also asked for a verdict (doronp/jevc).",
        misfires="Quoted text and Python's `except` are not reported. To say which borderline "
        "cases count, use `criteria`, which this rule does not read.",
        bad="""\
decisions:
  deletes_folder:
    kind: noul
    instructions: Does `command` delete a folder other than a cache?
    then: ask
""",
        good="""\
decisions:
  deletes_folder: {kind: noul, instructions: "Does `command` delete a folder?"}
  only_caches: {kind: noul, instructions: "Is every folder that `command` names a cache?"}
rules:
  ask_first:
    when: {deletes_folder: true}
    unless: {only_caches: true}
    then: ask
""",
    ),
)
